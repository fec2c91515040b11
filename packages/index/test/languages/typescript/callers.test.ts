import { expect, test } from 'vitest';
import { findDefinitions } from '../../../src/index.js';
import { fixture } from '../../fixture.js';

test('an arrow function in a constant is a definition with callers', async () => {
  const code = fixture(`
    //- a.ts
    export const f = () => 1;
    //- b.ts
    import { f } from './a';
    f(); // <- call
  `);
  expect(await code.ask((index) => findDefinitions(index, { symbol: 'f' }))).toEqual([
    { name: 'f', kind: 'function', file: 'a.ts', line: 1, start_line: 1, end_line: 1 },
  ]);
  await code.expectCallers('f');
});

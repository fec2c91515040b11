import { discoverRepository } from '@tg/core';
import { createRepository } from '@tg/testing';
import { expect, test } from 'vitest';
import { findCallers, withIndex } from '../src/index.js';

test('an answer is not thinned by another call that indexes an edit meanwhile', async () => {
  const project = createRepository({ 'a.ts': 'export function f() {}\n', 'b.ts': "import { f } from './a';\nf();\n" });
  const repository = discoverRepository(project.root, project.env);
  let hasRaced = false;
  const { callers } = await withIndex(repository, {}, async (index) => {
    if (!hasRaced) {
      hasRaced = true;
      project.replace('b.ts', 'f();', '\nf();');
      await withIndex(repository, {}, async () => {});
    }
    return findCallers(index, { symbol: 'f' });
  });
  expect(callers).toMatchObject([{ file: 'b.ts', line: 3 }]);
});

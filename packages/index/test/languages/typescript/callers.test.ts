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
    {
      name: 'f',
      kind: 'function',
      file: 'a.ts',
      line: 1,
      start_line: 1,
      end_line: 1,
      signature: 'export const f = ()',
    },
  ]);
  await code.expectCallers('f');
});

test.each(
  Object.entries({
    'after an interface with generic call signatures and no semicolons': `
      //- a.ts
      export interface Create<E> {
        <P extends string = any>(a: P): [E, P]
        <P extends string, Q = P>(a: P, b: Q): [E, Q]
      }
      export const f = () => 1
      //- b.ts
      import { f } from './a'
      f() // <- call`,
    'through re-exports, barrels and new names': `
      //- a.ts
      export function f() {}
      //- again.ts
      import { f } from './a';
      export { f, f as g };
      export default f;
      //- barrel/index.ts
      export * from '../again';
      export * as all from '../a';
      //- b.ts
      import { f, g as h, all } from './barrel';
      import first from './again.js';
      f(); // <- call
      h(); // <- call
      all.f(); // <- call
      first(); // <- call`,
    'nowhere by a platform function, a parameter or a namesake': `
      //- a.ts
      export function f() {}
      crypto.subtle.f();
      [1].map((f) => f());
      //- b.ts
      import { f } from 'node:util';
      f();
      //- c.ts
      function f() {}
      f();`,
    'inside callbacks, at their own line': `
      //- a.ts
      export function f() {}
      export function run(items: string[]) {
        items.forEach(() => {
          setTimeout(() => {
            f(); // <- call
          });
        });
      }`,
    'by call, apply, tag and decorator': `
      //- a.ts
      export function f(...args: unknown[]) {}
      f.call(null); // <- call
      f.apply(null, []); // <- call
      f\`text\`; // <- call
      @f // <- call
      class A {}
      f.name;`,
    'after a dynamic import': `
      //- a.ts
      export function f() {}
      //- b.ts
      const { f } = await import('./a');
      f(); // <- call
      import('./a').then((a) => a.f()); // <- call
      import('./a').then(({ f: g }) => g()); // <- call`,
    'in CommonJS': `
      //- a.js
      exports.f = function () {};
      exports.f(); // <- call
      module.exports.f(); // <- call
      //- all.js
      module.exports = { ...require('./a') };
      //- b.cjs
      const a = require('./a');
      const { f } = require('./all');
      a.f(); // <- call
      f(); // <- call
      require('./a').f(); // <- call
      //- c.mjs
      import a, { f } from './a.js';
      a.f(); // <- call
      f(); // <- call`,
    'as a whole CommonJS module': `
      //- a.js
      module.exports = function f() {};
      //- b.js
      const run = require('./a');
      run(); // <- call
      //- c.ts
      import run = require('./a');
      run(); // <- call`,
    'possibly as a global of a script': `
      //- a.js
      function f() {}
      //- b.js
      f(); // <- maybe`,
  }),
)('a function is called %s', (_, text) => fixture(text).expectCallers('f', { file: /a\.[jt]s/.exec(text)?.[0] }));

test('a JSX element calls its component', () =>
  fixture(`
    //- button.jsx
    export const Button = () => <button />;
    //- page.js
    import * as ui from './button';
    import { Button } from './button';
    export const Page = () => (
      <main>
        <Button>ok</Button> {/* */ 0 // <- call
        }
        <ui.Button /> {0 // <- call
        }
      </main>
    );
  `).expectCallers('Button'));

test('a constructor is called by new and by super', () =>
  fixture(`
    //- a.ts
    export class A {
      constructor() {}
    }
    new A(); // <- call
    class B extends A {
      constructor() {
        super(); // <- call
      }
    }
  `).expectCallers('A.constructor'));

test('an unknown name is not found, with near names', async () => {
  await expect(fixture('//- a.ts\nexport function mergePath() {}').callers('mergePth')).rejects.toMatchObject({
    code: 'not_found',
    data: { nearest: ['mergePath'] },
  });
});

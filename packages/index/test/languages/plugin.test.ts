import { declaredNamespaces, defineFunction, defineType, methodCall, parserFor } from '@tg/index/toolkit';
import { expect, it } from 'vitest';
import { categoryOf, findCallers, type LanguagePlugin } from '../../src/index.js';
import { fixture, places } from '../fixture.js';

it("reads a caller's own language from a few rules", async () => {
  const sketch: LanguagePlugin = {
    name: 'sketch',
    version: 1,
    extensions: ['.pde'],
    affectsResolution: () => false,
    loadResolver: async () => declaredNamespaces('sketch'),
    loadParser: () =>
      parserFor({
        wasm: 'java',
        hasImplicitThis: true,
        begin: (x) => x.enter('.', 0),
        isPrivate: () => false,
        rules: {
          class_declaration: defineType({ kind: 'class' }),
          method_declaration: defineFunction({ parameters: 'parameters/*' }),
          method_invocation: methodCall({ receiver: 'object', name: 'name', arguments: 'arguments/*' }),
        },
        types: {},
        tokens: { isImport: () => false, verbatim: [] },
      }),
  };
  const project = fixture(`
    //- a.pde
    void draw() {}
    //- b.pde
    void setup() { draw(); } // <- call
    class Ball { void draw() {} void move() { draw(); } }
  `);
  const found = await project.ask((index) => findCallers(index, { symbol: 'draw', file: 'a.pde' }), {
    languages: [sketch],
  });
  expect(places(found.callers)).toEqual(project.marked('call'));
});

it.each([
  ['calc/math_test.go', 'test'],
  ['src/routing/tests.rs', 'test'],
  ['app/CalcTest.java', 'test'],
  ['Shop.Tests/Calc.cs', 'test'],
  ['benches/route.rs', 'example'],
  ['src/Contest.java', 'source'],
  ['src/main/java/com/example/Calc.java', 'source'],
])('%s is %s', (path, category) => {
  expect(categoryOf(path)).toBe(category);
});

import { describe, expect, test } from 'vitest';
import { impactAfter } from './impact-support.js';

describe('an honest edit breaks nothing for certain', () => {
  test('a comment follows @staticmethod', async () => {
    const { broken } = await impactAfter({ 'a.py': 'class A:\n  def m(self, a): ...\n  def n(self): self.m(1)\n' }, [
      ['a.py', 'def m(self, a)', '@staticmethod  # no state\n  def m(a)'],
    ]);
    expect(broken).toEqual([]);
  });

  test('a method is defined under an if', async () => {
    const lib = 'class A:\n  if FAST:\n    def m(self, a): ...\n  def n(self): self.m(1)\n  def o(self): self.m(2)\n';
    const { broken } = await impactAfter({ 'a.py': lib }, [
      ['a.py', 'self, a', 'self, a, b'],
      ['a.py', 'm(1)', 'm(1, 2)'],
    ]);
    expect(broken).toEqual(['a.py:5']);
  });

  test('an instance is spelled like a class', async () => {
    const lib = 'class A:\n  def m(self, a): ...\nRegistry = A()\nRegistry.m(1)\nRegistry.m(2)\n';
    const { broken } = await impactAfter({ 'a.py': lib }, [
      ['a.py', 'self, a', 'self, a, b'],
      ['a.py', 'm(1)', 'm(1, 2)'],
    ]);
    expect(broken.filter((use) => !use.endsWith('?'))).not.toContain('a.py:4');
    expect(broken.join()).toContain('a.py:5');
  });

  test.for([
    ['if (c === C.E) return 4;', 'missing? E'],
    ['if (other === 1) return 4;', 'missing E'],
  ] as const)('a switch follows `%s`', async ([guard, expected]) => {
    const arms = 'case C.A: return 1; case C.B: return 2; case C.D: return 3; default: throw new Error();';
    const lib = `export enum C { A, B, D }\nexport function g(c: C) {\nswitch (c) { ${arms} } }\n`;
    const { behind } = await impactAfter({ 'a.ts': lib }, [
      ['a.ts', 'B, D', 'B, D, E'],
      ['a.ts', 'switch', `${guard} switch`],
    ]);
    expect(behind).toEqual([`${expected} dispatch a.ts:3`]);
  });
});

describe('a lost export', () => {
  const lib = 'export function f() {}\nexport function g() {}\n';
  const barrel = {
    'lib.ts': lib,
    'index.ts': "export { f, g } from './lib';\n",
    'use.ts': "import { f } from './index';\n",
  };
  const common = {
    'lib.js': 'function f() {}\nfunction g() {}\nmodule.exports = { f, g };\n',
    'use.js': "require('./lib').f();\n",
  };
  const python = {
    'p/__init__.py': 'from .lib import f, g\n',
    'p/lib.py': 'def f(): ...\ndef g(): ...\n',
    'use.py': 'from p import f\n',
  };

  test.for([
    [barrel, 'index.ts', 'f, g', 'g', ['use.ts:1']],
    [barrel, 'index.ts', 'f, g', 'f', []],
    [barrel, 'index.ts', '{ f, g }', '*', []],
    [barrel, 'lib.ts', 'export function f', 'function f', ['index.ts:1']],
    [common, 'lib.js', 'f, g', 'g', ['use.js:1']],
    [python, 'p/__init__.py', 'f, g', 'g', ['use.py:1']],
    [python, 'p/__init__.py', 'f, g', '*', []],
  ] as const)('breaks the files that use it: %#', async ([files, file, before, after, expected]) => {
    expect((await impactAfter(files, [[file, before, after]])).broken).toEqual(expected);
  });

  test.for([
    'Object.assign(exports, { f, g })',
    "const other = require('./other'); module.exports = { g, ...other }",
    "Object.assign(module.exports, require('./other'))",
    'for (const name of names) exports[name] = make(name)',
    'module.exports = Object.freeze({ f, g })',
    'const api = { f, g }; module.exports = api',
  ])('is not certain after %s', async (statement) => {
    const { broken } = await impactAfter(common, [['lib.js', 'module.exports = { f, g }', statement]]);
    expect(broken).not.toContain('use.js:1');
  });
});

test.for([
  ['a.py', 'class A:\n  x = 1\nA()\n', 'x = 1', 'def __init__(self, x): ...', ['a.py:3']],
  ['a.py', 'class A:\n  x = 1\nA()\n', 'x = 1', 'def __init__(self, x=1): ...', []],
  ['a.py', 'class A(Base):\n  x = 1\nA(1)\n', 'x = 1', 'def __init__(self, x): ...', []],
  ['a.ts', 'class A { x = 1; }\nnew A();\n', 'x = 1;', 'constructor(x: number) {}', ['a.ts:2']],
] as const)('a first constructor is checked against old calls: %#', async ([file, text, before, after, expected]) => {
  expect((await impactAfter({ [file]: text }, [[file, before, after]])).broken).toEqual(expected);
});

test('a destructured require is an import, and hands the function to no one', async () => {
  const files = {
    'lib.js': 'exports.f = function (a) { return a + 1; };\n',
    'use.js': "const { f } = require('./lib');\nf(1, 2);\n[1].map(f);\n",
  };
  expect((await impactAfter(files, [['lib.js', '(a) { return a + 1', '(a, b) { return a + b']])).broken).toEqual([
    'use.js:3?',
  ]);
});

test('a struct keeps its constructor without arguments', async () => {
  const files = { 'A.cs': 'struct A { }\nclass B { void F() { new A(); } }\n' };
  expect((await impactAfter(files, [['A.cs', '{ }', '{ public A(int x) {} }']])).broken).toEqual([]);
});

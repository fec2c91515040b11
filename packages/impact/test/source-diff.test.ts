import { Languages } from '@tg/index';
import { expect, test } from 'vitest';
import { diffSource } from '../src/index.js';

const languages = new Languages();

async function changes(path: string, before: string, after: string) {
  const diff = await diffSource(languages, path, Buffer.from(before), Buffer.from(after));
  if ('unparsed' in diff) return [diff.unparsed];
  return [
    ...diff.symbols.map(({ symbol, change }) => `${symbol} ${change}`),
    ...diff.statements.map(() => 'statement'),
  ];
}

test.for([
  ['a.ts', "const f = (a) => g('x', [1,],);", 'const f = a => g("x", [1]) // why', []],
  ['a.ts', 'function f() { return 1 }', 'function f() { return 2 }', ['f body']],
  ['a.ts', 'const f = (a) => a', 'const f = (a) => { return a }', ['f body']],
  ['a.ts', 'function f(a: string) {}', 'function f(a?: string) {}', ['f signature']],
  ['a.ts', 'export function f() {}', 'function f() {}', ['f signature']],
  ['a.ts', 'function f() { f() }', 'function g() { g() }', ['f renamed']],
  ['a.ts', 'class A { m() {} }', 'class A { first() {}\n m() {} }', ['A.first added']],
  ['a.ts', 'function f() {}', 'function f() { function inner() {} }', ['f body']],
  ['a.ts', 'const f = () => (a + b) * c', 'const f = () => a + b * c', ['f body']],
  ['a.ts', 'const s = "a // b"', 'const s = "a // c"', ['s body']],
  ['a.ts', "import a from 'a'\nrun(1)", "import b from 'b'\nrun(2)", ['statement', 'statement']],
  ['a.tsx', 'const V = () => <p>a b</p>', 'const V = () => (\n<p>\n  a\n  b\n {/* c */}</p>)', []],
  ['a.ts', 'let a', 'let a = {{', ['line 1 does not parse']],
  ['a.py', "def f(a):\n    return g('x', a)\n", 'def f(\n  a,\n):\n  """Doc."""\n  return g("x", a)  # why\n', []],
  [
    'a.py',
    'def f():\n    if a:\n        b()\n    c()\n',
    'def f():\n    if a:\n        b()\n        c()\n',
    ['f body'],
  ],
  ['a.py', 'def f():\n    return (a,)\n', 'def f():\n    return (a)\n', ['f body']],
  ['a.py', 'def f():\n    pass\n', '@cache\ndef f():\n    pass\n', ['f signature']],
  [
    'a.py',
    'def f():\n    pass\n',
    'def f():\n    pass\ndef g():\n    return\ndef f():\n    pass\n',
    ['f signature', 'g added'],
  ],
  [
    'a.py',
    'class A:\n    def m(self):\n        pass\n',
    'class A:\n    """Doc."""\n    def first(self):\n        pass\n    def m(self):\n        pass\n',
    ['A.first added'],
  ],
  ['a.go', 'package a\ntype T struct{}\n', 'package a\ntype T struct{}', []],
  ['a.c', '#define A 1\n', '#define A 1', []],
  ['a.py', 'X = 1\n', 'if TYPE_CHECKING:\n    import a\nX = 2\n', ['X body']],
] as const)('%s: %j to %j', async ([path, before, after, expected]) => {
  expect(await changes(path, before, after)).toEqual(expected);
});

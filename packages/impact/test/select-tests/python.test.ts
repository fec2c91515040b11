import { expect, test } from 'vitest';
import { chosen, type Sources } from './support.js';

const project = (files: Sources): Sources => ({
  'a.py': 'def f():\n    return OLD\ndef g():\n    pass\n',
  'test_direct.py': 'from a import f\ndef test(): f()\n',
  'test_idle.py': 'import a\ndef test(): a.g()\n',
  ...files,
});
const via = (middle: string, name = 'm') =>
  project({ 'mid.py': `from a import f\nn = 0\n${middle}\n`, 'test_it.py': `from mid import ${name}\n` });

test.for<[string, Sources]>([
  ['a dunder method', via('class m:\n    def __len__(self): return f()')],
  ['a decorated function', via('@app.route("/")\ndef view(): f()', 'n')],
  ['a subclass', via('class Plugin(Base):\n    def run(self): f()', 'n')],
  ['a default argument', via('def h(x=f()): pass', 'n')],
  ['a call between formatted strings', via('x = f"{n} " + f() + " "', 'n')],
  ['a class attribute', via('class A:\n    x = f()', 'n')],
  ['globals()', via('def h(): f()\ndef m(name): globals()[name]()')],
  ['getattr on a module', project({ 'test_it.py': 'import a\ndef test(name): getattr(a, name)()\n' })],
  [
    'tests imported with a star',
    project({ 'mid.py': 'from a import f\ndef test(): f()\n', 'test_it.py': 'from mid import *\n' }),
  ],
  ['an alias', project({ 'mid.py': 'from a import f as m\n', 'test_it.py': 'import mid\ndef test(): mid.m()\n' })],
])('follows %s', async ([, files]) => {
  expect(await chosen(files, 'a.py')).toEqual(['test_direct.py', 'test_it.py']);
});

test('a class constant reaches its readers', async () => {
  const files = project({ 'a.py': 'class f:\n    LIMIT = OLD\ndef g():\n    pass\n' });
  expect(await chosen(files, 'a.py')).toEqual(['test_direct.py']);
});

test('conftest.py, and what its fixtures use, reach all tests below it', async () => {
  const files = project({
    'api/conftest.py': 'from a import f\n@fixture\ndef app(): return f(OLD)\n',
    'api/deep/test_it.py': 'from a import g\n',
  });
  expect(await chosen(files, 'api/conftest.py')).toEqual(['api/deep/test_it.py']);
  expect(await chosen(files, 'a.py')).toEqual(['api/deep/test_it.py', 'test_direct.py']);
});

test('a module of a package that no test imports may be loaded by a framework', async () => {
  const files = project({ 'site/__init__.py': '', 'site/views.py': 'from a import f\ndef home(): f()\n' });
  expect(await chosen(files, 'a.py')).toEqual(['all']);
});

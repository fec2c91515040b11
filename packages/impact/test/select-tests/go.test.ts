import { expect, test } from 'vitest';
import { chosen, type Sources } from './support.js';

const project = (files: Sources): Sources => ({
  'go.mod': 'module m\n',
  'calc/math.go': 'package calc\nfunc Add() int { return OLD }\nfunc Sub() {}\n',
  'calc/math_test.go': 'package calc\nfunc TestAdd() { Add() }\n',
  'app/app_test.go': 'package app\nimport "m/calc"\nfunc TestApp() { calc.Sub() }\n',
  'other/other.go': 'package other\n',
  'other/other_test.go': 'package other\nfunc TestOther() {}\n',
  ...files,
});
const app = (code: string) =>
  project({
    'app/app.go': `package app\nimport "m/calc"\n${code}\n`,
    'app/it_test.go': 'package app\nfunc TestIt() { use() }\n',
  });

test("a file reaches its package's tests, which import nothing", async () => {
  expect(await chosen(project({}), 'calc/math.go')).toEqual(['calc/math_test.go']);
});

test.for([
  [
    'a method of a zero value',
    'type T struct{}\nfunc (T) String() { calc.Add() }\nfunc use() { var t T; print(t) }',
    1,
  ],
  [
    'an embedded type',
    'type T struct{}\nfunc (T) Run() { calc.Add() }\ntype U struct{ T }\nfunc use() { print(U{}) }',
    1,
  ],
  [
    'an unexported method that nothing calls',
    'type T struct{}\nfunc (T) run() { calc.Add() }\nfunc use() { print(T{}) }',
    0,
  ],
  ['init', 'func init() { calc.Add() }\nfunc use() {}', 2],
  ['a variable of the package', 'var n = calc.Add()\nfunc use() {}', 2],
] as const)('%s', async ([, code, count]) => {
  const expected = ['app/app_test.go', 'app/it_test.go', 'calc/math_test.go'].slice(2 - count);
  expect(await chosen(app(code), 'calc/math.go')).toEqual(expected);
});

test('a new method that nothing calls may make its type fit an interface', async () => {
  const files = project({
    'calc/math.go': 'package calc\ntype T struct{}\nfunc Add() { print(OLD) }\nfunc Sub() {}\n',
  });
  expect(await chosen(files, 'calc/math.go', '2) }\nfunc (T) marker() { print(')).toContain('app/app_test.go');
});

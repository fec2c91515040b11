import { createRepository } from '@tg/testing';
import { expect, test } from 'vitest';
import { takeTicket, verify } from '../src/loop.js';

/** `NAME` and `BODY` make a function. The comment goes where `NOTE` is. */
test.for([
  ['price.ts', 'export function NAME(n: number) {\n  NOTE\n  return BODY;\n}\n'],
  ['price.js', 'exports.NAME = function (n) {\n  NOTE\n  return BODY;\n};\n'],
  ['price.py', 'def NAME(n):\n    NOTE\n    return BODY\n'],
  ['price.go', 'func NAME(n int) int {\n\tNOTE\n\treturn BODY\n}\n', 'package price\n'],
  ['price.rs', 'pub fn NAME(n: i32) -> i32 {\n    NOTE\n    BODY\n}\n'],
  ['Price.java', '  int NAME(int n) {\n    NOTE\n    return BODY;\n  }\n', 'class Price {\n', '}\n'],
  ['Price.cs', '  int NAME(int n) {\n    NOTE\n    return BODY;\n  }\n', 'namespace Shop;\nclass Price {\n', '}\n'],
  ['price.php', 'function NAME($n) {\n  NOTE\n  return $BODY;\n}\n', '<?php\nnamespace Shop;\n'],
  ['price.c', 'int NAME(int n) {\n  NOTE\n  return BODY;\n}\n'],
  ['price.cpp', 'int NAME(int n) {\n  NOTE\n  return BODY;\n}\n', 'namespace shop {\n', '}\n'],
])('a ticket tells its target from a comment and a neighbour in %s', async (row) => {
  const [file = '', template = '', before = '', after = ''] = row;
  const define = (name: string, body: string, note = '') =>
    template.replace('NAME', name).replace('BODY', body).replace('NOTE', note);
  const source = ({ tax = 'n * 2', fee = 'n + 5', note = '' }) => ({
    [file]: before + define('addTax', tax, note) + define('addFee', fee) + after,
  });
  const project = createRepository(source({}));
  await takeTicket(project);
  const judge = async (edit: Parameters<typeof source>[0]) =>
    (await verify(project.write(source(edit)), ['--no-run'])).summary;

  expect(await judge({ tax: 'n * 3' })).toBe('3 UNVERIFIED incomplete tests_missing');
  expect(await judge({ note: file.endsWith('.py') ? '# fixed' : '// fixed' })).toBe('2 FAIL failed primary_unchanged');
  expect(await judge({ tax: 'n * 3', fee: 'n + 6' })).toBe('2 FAIL failed out_of_scope');
});

import { describe, expect, it } from 'vitest';
import { Languages, parseSource } from '../../src/index.js';

const languages = new Languages();

async function parse(path: string, source: string) {
  const parsed = await parseSource(languages, path, Buffer.from(source));
  expect(parsed?.outline.syntaxError).toBeUndefined();
  return parsed?.statements ?? [];
}

async function spelling(path: string, source: string): Promise<string[]> {
  return (await parse(path, source)).flatMap(({ tokens }) => tokens.map(({ text }) => text));
}

const go = (body: string) => `package p\nfunc f() {\n${body}\n}\n`;
const java = (body: string) => `class A { void f() {\n${body}\n} }`;
const rust = (body: string) => `fn f() {\n${body}\n}`;

describe('tokens', () => {
  it.each([
    ['a.py', 'f(a,b)\n', '"""Docs."""\nf(\n  (a),  # why\n  b,\n)\n'],
    ['a.py', "x = 'a' + b\n", 'x = "a" + \\\r\n  b\r\n'],
    ['a.go', go('g(a, b); h()'), go('// Why.\ng(\n(a),\nb, // more\n)\nh()')],
    ['a.java', java('g(a,b);'), java('/** Why. */ g((a),\n b); // more')],
    ['a.rs', rust('g(a,b);'), `/// Docs.\n${rust('g(\n(a), /* why */\n b,\n);')}`],
  ])('%s: comments and layout yield none in %j', async (path, plain, spaced) => {
    expect(await spelling(path, spaced)).toEqual(await spelling(path, plain));
  });

  it.each([
    ['a.py', 'if a:\n  b\nc\n', 'if a:\n  b\n  c\n'],
    ['a.py', 'a[i]\n', 'a[i,]\n'],
    ['a.py', 'f"{a} {b}"\n', 'f"{a}  {b}"\n'],
    ['a.py', 'f"{a=}"\n', 'f"{a = }"\n'],
    ['a.py', 'a = (b)\n', 'a = (b,)\n'],
    ['a.py', 'for a in b: c\n', 'for a, in b: c\n'],
    ['a.py', 'a, b = c\n', '(a, b), = c\n'],
    ['a.py', '(a) = c\n', '(a,) = c\n'],
    ['a.go', go('g("a b")'), go('g("a  b")')],
    ['a.go', go('for ; a; {}'), go('for a; ; {}')],
    ['a.go', go('g((a + b) * c)'), go('g(a + b*c)')],
    ['a.go', `//go:build linux\n${go('')}`, `//go:build windows\n${go('')}`],
    ['a.go', go('// Output:\n// 1'), go('// Output:\n// 2')],
    ['a.go', 'package p\n// int f() { return 1; }\nimport "C"\n', 'package p\n// int f() { return 2; }\nimport "C"\n'],
    ['a.java', java("g(' ');"), java("g('\t');")],
    ['a.java', java('g(a - -b);'), java('g(a-- - b);')],
    ['a.rs', rust('g()'), rust('g();')],
    ['a.rs', rust('g((a));'), rust('g((a,));')],
    ['a.rs', rust('let (a) = b;'), rust('let (a,) = b;')],
    ['a.rs', rust('let a: (B) = b;'), rust('let a: (B,) = b;')],
    ['a.rs', rust('m!(a && b);'), rust('m!(a & &b);')],
    ['a.rs', 'macro_rules! m { ($($a:expr),*) => {} }', 'macro_rules! m { ($($a:expr);*) => {} }'],
    ['a.rs', 'macro_rules! m { ($a:expr) => {} }', 'macro_rules! m { ($a:expr,) => {} }'],
  ])('%s: %j differs from %j', async (path, before, after) => {
    expect(await spelling(path, after)).not.toEqual(await spelling(path, before));
  });

  it.each([
    ['a.py', 'import os\nvalue = 1\n'],
    ['a.go', 'import "os"\nvar value = 1\n'],
    ['a.java', 'import java.io.File;\nclass A { int value; }'],
    ['a.rs', 'use std::io;\npub use a::value;'],
  ])('%s: imports are marked, and a name is a token at its own offset', async (path, source) => {
    const statements = await parse(path, source);
    expect(statements.map(({ isImport }) => isImport)).toEqual([true, false]);
    expect(statements[1]?.tokens).toContainEqual({ text: 'value', offset: source.indexOf('value') });
  });
});

it.each([
  ['a.py', 's = "é😀"\ndef run(): pass', 'def run():'],
  ['a.go', 'package p // é😀\nfunc run(a int) {}', 'func run(a int)'],
  ['a.java', '/* é😀 */ class A { @Test int run() {} }', '@Test int run()'],
  ['a.rs', '// é😀\n#[test]\nfn run() -> u8 {}', '#[test]\nfn run() -> u8'],
])('%s: offsets count the characters of the source', async (path, source, signature) => {
  const parsed = await parseSource(languages, path, Buffer.from(source));
  const symbol = parsed?.outline.symbols.at(-1);
  expect(source.slice(symbol?.start, symbol?.bodyStart).trim()).toBe(signature);
});

import { readFileSync } from 'node:fs';
import { createFolder } from '@tg/testing';
import { expect, it } from 'vitest';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { grammarFile } from '../../src/assets.js';
import { findDefinitions, summarizeIndex } from '../../src/index.js';
import type { SyntaxNode } from '../../src/languages/toolkit/syntax-tree.js';
import { loadGrammar } from '../../src/languages/toolkit/tree-sitter.js';
import { ask } from '../fixture.js';

it("copies the tree that the library's public interface shows", async () => {
  const source = 'package p // é😀\nfunc (a *A) f(b, c int) { if b > c { g(a.x[0], "s") } }\n'.repeat(200);
  await Parser.init();
  const parser = new Parser().setLanguage(await Language.load(readFileSync(grammarFile('go'))));
  const shown = (node: Node, field: string | null): unknown[] => [
    [node.type, field, node.startIndex, node.endIndex],
    node.children.map((part, i) => shown(part, node.fieldNameForChild(i))),
  ];
  const copied = ({ type, field, start, end, children }: SyntaxNode): unknown[] => [
    [type, field, start, end],
    children.map(copied),
  ];
  const { parse } = await loadGrammar(grammarFile('go'));
  expect(copied(parse(source).root)).toEqual(shown(parser.parse(source)?.rootNode as Node, null));
});

it('names the files that overwhelm a grammar, and still reads the files after them', { timeout: 120_000 }, async () => {
  const project = createFolder({
    'a.go': '/*\n'.repeat(30_000),
    'b.py': '/*\n'.repeat(30_000),
    'c.rs': `fn f() { ${'(\n'.repeat(5000)}${')\n'.repeat(5000)} }`,
    'x.go': 'package p\nfunc run() {}',
    'y.py': 'def run(): pass',
    'z.rs': 'fn run() {}',
  });
  await ask(project, async (index) => {
    expect((await findDefinitions(index, { symbol: 'run' })).map(({ file }) => file)).toEqual(['x.go', 'y.py', 'z.rs']);
    expect((await summarizeIndex(index)).resolution_gaps.map(({ file }) => file)).toEqual(['a.go', 'b.py', 'c.rs']);
  });
});

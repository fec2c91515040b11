import { readFileSync } from 'node:fs';
import type { TreeCursor } from 'web-tree-sitter';

/** A tree-sitter node copied out of wasm memory, where every property read is a call. */
export interface SyntaxNode {
  type: string;
  /** The name that the parent's rule gives this child. */
  field: string | null;
  start: number;
  end: number;
  children: SyntaxNode[];
}

export interface SyntaxTree {
  root: SyntaxNode;
  /** The offset of the first syntax error. */
  errorAt: number | undefined;
}

export type ParseSyntax = (source: string) => SyntaxTree;

let runtime: Promise<void> | undefined;

export async function loadGrammar(wasm: URL): Promise<ParseSyntax> {
  const { Language, Parser } = await import('web-tree-sitter');
  await (runtime ??= Parser.init());
  const language = await Language.load(readFileSync(wasm));
  const parser = new Parser().setLanguage(language);
  return (source) => {
    const tree = parser.parse(source);
    if (!tree) throw new Error('tree-sitter gave no tree');
    const cursor = tree.walk();
    try {
      return { root: copyNode(cursor), errorAt: tree.rootNode.hasError ? firstError(cursor) : undefined };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

function copyNode(cursor: TreeCursor): SyntaxNode {
  const node: SyntaxNode = {
    type: cursor.nodeType,
    field: cursor.currentFieldName,
    start: cursor.startIndex,
    end: cursor.endIndex,
    children: [],
  };
  if (cursor.gotoFirstChild()) {
    do node.children.push(copyNode(cursor));
    while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}

function firstError(cursor: TreeCursor): number {
  let node = cursor.currentNode;
  for (let next = node.children.find((c) => c.hasError); next; next = node.children.find((c) => c.hasError))
    node = next;
  return node.startIndex;
}

export function child(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((candidate) => candidate.field === field);
}

import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { forEachChild, type Node } from './ast.js';

/** The tree in the shape that other languages' have. Types are ESTree's, and punctuation has no nodes. */
export function syntaxOf(node: Node, field: string | null = null): SyntaxNode {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child, key) => children.push(syntaxOf(child, key)));
  return { type: node.type, field, isNamed: true, start: node.start, end: node.end, children, isRead: false };
}

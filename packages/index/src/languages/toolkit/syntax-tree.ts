import { createHash } from 'node:crypto';

/** A tree-sitter node copied out of wasm memory, where every property read is a call. */
export interface SyntaxNode {
  type: string;
  /** The name that the parent's rule gives this child. */
  field: string | null;
  /** False for keywords, punctuation and comments. */
  isNamed: boolean;
  start: number;
  end: number;
  children: readonly SyntaxNode[];
  /** Set once an extractor has dealt with the node, so that no use is reported twice. */
  isRead: boolean;
}

export interface SyntaxTree {
  root: SyntaxNode;
  /** The offset of the first syntax error. */
  errorAt: number | undefined;
}

/** `offset` is where `source` stands in its file. */
export type ParseSyntax = (source: string, offset?: number) => SyntaxTree;

export const NO_CHILDREN: readonly SyntaxNode[] = [];

/** Strings that have been property keys compare by identity, which rules do for every node. */
export function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string;
}

/** A digest of the tokens that the parser skipped or made up, whatever their places. */
export function fingerprintOfErrors(root: SyntaxNode, source: string): string {
  const hash = createHash('sha256');
  const add = ({ type, children, start, end }: SyntaxNode, isSkipped: boolean): void => {
    if (type.endsWith('comment')) return;
    if (children.length === 0 && (isSkipped || type === 'ERROR' || start === end))
      hash.update(`${type} ${source.slice(start, end)}\0`);
    for (const part of children) add(part, isSkipped || type === 'ERROR');
  };
  add(root, false);
  return hash.digest('base64url');
}

export function child(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  for (const candidate of node?.children ?? NO_CHILDREN) if (candidate.field === field) return candidate;
  return undefined;
}

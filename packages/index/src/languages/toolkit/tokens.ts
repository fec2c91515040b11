import { Lines } from '../../text/lines.js';
import type { Statement, Token } from '../facts.js';
import type { SyntaxNode } from './syntax-tree.js';

export interface TokenRules {
  /** True for a top-level statement that does nothing but import. */
  isImport(statement: SyntaxNode): boolean;
  /** Node types in which every character counts, such as strings. */
  verbatim: readonly string[];
  /** Node types that only group, so that their parentheses are layout. */
  groups?: readonly string[];
  /** Comments that a compiler or test runner acts on. */
  directives?: RegExp;
  /** Overrides what a node yields: one token, or with `''` none. */
  spell?(node: SyntaxNode, parent: SyntaxNode, source: string): string | undefined;
}

const CLOSERS = new Set([')', ']', '}']);

/** Tokens are read off the tree, each node between marks, so that no two trees read alike. */
export function statementsOf(root: SyntaxNode, source: string, rules: TokenRules): Statement[] {
  const lines = new Lines(source);
  let tokens: Token[] = [];

  function add(text: string, offset: number): void {
    if (text !== '') tokens.push({ text: text.replaceAll('\r\n', '\n'), offset });
  }

  function collect(node: SyntaxNode, parent: SyntaxNode, next?: SyntaxNode): void {
    const { type, children, start, end } = node;
    const spelled = rules.spell?.(node, parent, source);
    if (spelled !== undefined) return add(spelled, start);
    if (isComment(node))
      return add(rules.directives?.test(source.slice(start, end)) ? source.slice(start, end).trimEnd() : '', start);
    if (rules.verbatim.includes(type)) return add(source.slice(start, end), start);
    if (type === ',' && CLOSERS.has(next?.type ?? '')) return;
    if (children.length === 0) return add(source.slice(start, end).trim(), start);

    const isGroup = rules.groups?.includes(type);
    // A block without braces starts where its first statement does, and is no part of that statement.
    const markAt = type === 'block' ? parent.start : start;
    if (!isGroup) add(`<${type}`, markAt);
    let position = start;
    for (const [i, part] of children.entries()) {
      // A grammar may keep some of a node's text in no child.
      add(
        source
          .slice(position, part.start)
          .replaceAll(/\\\r?\n/g, '')
          .trim(),
        position,
      );
      position = part.end;
      let following = i + 1;
      while (part.type === ',' && isComment(children[following])) following++;
      if (!isGroup || (part.type !== '(' && part.type !== ')')) collect(part, node, children[following]);
    }
    add(source.slice(position, end).trim(), position);
    if (!isGroup) add('>', markAt);
  }

  return root.children.flatMap((statement) => {
    tokens = [];
    collect(statement, root);
    return tokens.length === 0
      ? []
      : { isImport: rules.isImport(statement), line: lines.lineAt(statement.start), tokens };
  });
}

function isComment(node: SyntaxNode | undefined): boolean {
  return node?.type.endsWith('comment') ?? false;
}

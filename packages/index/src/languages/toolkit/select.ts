import { interned, type SyntaxNode } from './syntax-tree.js';

/**
 * Picks nodes below another. In a path such as `parameters/name|identifier`, each step is a field,
 * a node type or `*`, and `.` is the node itself. Keywords, punctuation and comments are never picked.
 */
export type Selector = string | ((node: SyntaxNode) => SyntaxNode[]);

const paths = new Map<string, string[][]>();

export function select(node: SyntaxNode | undefined, selector: Selector | undefined): SyntaxNode[] {
  if (!node || selector === undefined) return [];
  if (typeof selector !== 'string') return selector(node);
  let path = paths.get(selector);
  if (!path)
    paths.set(
      selector,
      (path = selector === '.' ? [] : selector.split('/').map((step) => step.split('|').map(interned))),
    );
  let nodes = [node];
  for (const options of path) {
    const found: SyntaxNode[] = [];
    for (const { children } of nodes) {
      for (const part of children) {
        if (
          part.isNamed &&
          (options[0] === '*' || options.includes(part.field as string) || options.includes(part.type))
        )
          found.push(part);
      }
    }
    nodes = found;
  }
  return nodes;
}

export function selectOne(node: SyntaxNode | undefined, selector: Selector | undefined): SyntaxNode | undefined {
  return select(node, selector)[0];
}

export function hasKeyword(node: SyntaxNode | undefined, keyword: string): boolean {
  return node?.children.some(({ type }) => type === keyword) ?? false;
}

/** The words of a text, for the lists that describe a language. */
export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** Matches a whole name against any of some patterns, which are separated by white space. */
export function anyWord(patterns: string): RegExp {
  return new RegExp(`^(${words(patterns).join('|')})$`);
}

/** Like `anyWord`, but only as a member: `Type.name`. */
export function anyMember(patterns: string): RegExp {
  return anyWord(`.+\\.(${words(patterns).join('|')})`);
}

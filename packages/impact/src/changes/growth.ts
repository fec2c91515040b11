import type { ParsedSource, Token } from '@tg/index';

interface Node {
  text: string;
  offset: number;
  /** Absent from a leaf. */
  children?: Node[];
}

const RETURN = /return_?statement/i;
const OWN_SCOPE = /func|lambda|class|method/i;
const ARGUMENT = /^<arguments /;
const ARGUMENT_LIST = /^<argument_list$/;

/**
 * True when new code was only put beside the old, imports apart. Unlike a check that the old tokens are still there,
 * it is false when an old statement was wrapped, as in `try`, got another argument, or now follows a `return`.
 */
export function onlyGrew(before: ParsedSource, after: ParsedSource): boolean {
  return holds(treeOf(after), treeOf(before));
}

function holds(current: Node, old: Node): boolean {
  if (current.text !== old.text) return false;
  const wanted = old.children ?? [];
  let found = 0;
  for (const child of current.children ?? []) {
    const next = wanted[found];
    if (next && holds(child, next)) found++;
    else if (ARGUMENT_LIST.test(current.text) || ARGUMENT.test(child.text) || (next && mayReturn(child))) return false;
  }
  return found === wanted.length;
}

function mayReturn({ text, children }: Node): boolean {
  return children !== undefined && (RETURN.test(text) || (!OWN_SCOPE.test(text) && children.some(mayReturn)));
}

function treeOf({ statements }: ParsedSource): Node {
  return {
    text: '',
    offset: 0,
    children: statements.flatMap(({ isImport, tokens }) => (isImport ? [] : nest(tokens))),
  };
}

/** A node's two marks share an offset, which tells them from operators and text that look like them. */
function nest(tokens: readonly Token[]): Node[] {
  const nodes: Node[] = [];
  for (const { text, offset } of tokens) {
    const start = text === '>' ? nodes.findLastIndex((node) => node.offset < offset || opens(node, offset)) : -1;
    const opening = nodes[start];
    if (opening?.offset === offset) opening.children = nodes.splice(start + 1);
    else nodes.push({ text, offset });
  }
  return nodes;
}

function opens(node: Node, offset: number): boolean {
  return node.offset === offset && node.children === undefined && node.text.startsWith('<');
}

import type { Node } from '../../syntax/source-file.js';
import type { Member } from '../types.js';

const ATTRIBUTE = 'attribute_item';

/** The member that `node` enrols, with any attributes that stand before it as nodes of their own. */
export function memberAt(node: Node, name: string, symbols: (string | undefined)[] = []): Member {
  let first = node;
  while (node.type !== ATTRIBUTE && first.previous?.type === ATTRIBUTE) first = first.previous;
  const { start } = first;
  return { name, line: node.line, start, end: node.end, symbols: symbols.filter((symbol) => symbol !== undefined) };
}

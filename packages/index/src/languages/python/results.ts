import { type Chain, collectionOf, EACH, follow, RECEIVER, unify, UNKNOWN } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import { selectOne } from '../toolkit/select.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';
import type { Values } from './values.js';

export interface Results {
  returned: SyntaxNode[];
  yielded: SyntaxNode[];
}

/** What calling a function gives: its annotation, or else the one value that its `return`s or `yield`s agree on. */
export function resultOf(
  values: Values,
  node: SyntaxNode,
  { returned, yielded }: Results,
  scope: Scope,
  isFixture: boolean,
): Chain {
  const annotation = child(node, 'return_type');
  const receiver = selectOne(node, 'parameters/*');
  const isSelf = (text: string) => text === 'self' || /^["']?(\w+\.)?Self["']?$/.test(text);
  const returnsReceiver = annotation
    ? isSelf(values.text(annotation)) ||
      (/^self\b/.test(values.text(receiver)) && values.text(child(receiver, 'type')) === values.text(annotation))
    : returned.length > 0 && returned.every((value) => isSelf(values.text(value)));
  if (returnsReceiver && yielded.length === 0) return RECEIVER;

  const agreed = (nodes: SyntaxNode[]) => unify(nodes.flatMap((value) => values.assigned(value, scope) ?? []));
  const inferred = () => (yielded.length > 0 ? collectionOf(agreed(yielded), 'sequence') : agreed(returned));
  const result = annotation ? values.ofType(annotation, scope) : inferred();
  return isFixture && yielded.length > 0 && result !== UNKNOWN ? follow(result, EACH) : result;
}

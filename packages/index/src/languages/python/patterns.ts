import { follow, memberUse } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import { select } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { bindTarget } from './definitions.js';
import type { Extractor } from './extractor.js';

/** In a `case`, a bare name captures a value. A dotted name, or a class's, is a use. */
export function visitPattern(extractor: Extractor, node: SyntaxNode, scope: Scope): void {
  const parts = select(node, '*');
  if (node.type === 'identifier') return bindTarget(extractor, node, scope);
  if (node.type === 'dotted_name' && parts.length > 1) return readPath(extractor, node, scope);
  if (node.type === 'class_pattern') readPath(extractor, parts.shift(), scope);
  if (node.type === 'keyword_pattern') parts.shift();
  for (const part of parts) visitPattern(extractor, part, scope);
}

function readPath(extractor: Extractor, path: SyntaxNode | undefined, scope: Scope): void {
  const { facts, values } = extractor;
  const [head, ...members] = select(path, '*');
  const names = members.map((member) => values.text(member));
  extractor.use(head, scope, 'read');
  for (const [i, member] of members.entries()) {
    facts.use(scope, member.start, 'read', () =>
      memberUse(names.slice(0, i).reduce(follow, values.of(head, scope)), values.text(member)),
    );
  }
}

import { type Chain, follow, INSTANCE, symbolChain, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import { defineAnonymous, defineType } from '../toolkit/definitions.js';
import { AS_TYPE, type Extractor, type Rule } from '../toolkit/extractor.js';
import { hasKeyword, select, selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { bareName, useName } from './names.js';

const bases = 'base_class_clause/type_identifier|template_type|qualified_identifier';

/** The members that follow `private:`, and the enums whose values are named without them. */
export const privateMembers = new WeakSet<SyntaxNode>();
const plainEnumerators = new WeakSet<SyntaxNode>();

/** A struct, class, union or enum, with its body or without. */
export const record: Rule = (x, node, block, use) => {
  if (selectOne(node, 'body')) return defineRecord(x, node, block, use.kind === 'read');
  return follow(useName(x, selectOne(node, 'name'), block, AS_TYPE), INSTANCE);
};

/** `isAlone`: no variable has the type. `named`: the typedef that the record is one symbol with, and its name. */
export function defineRecord(
  x: Extractor,
  node: SyntaxNode,
  block: Block,
  isAlone: boolean,
  named?: [SyntaxNode, SyntaxNode | undefined],
): Chain {
  x.take(node);
  const body = selectOne(node, 'body') as SyntaxNode;
  const name = bareName(selectOne(node, 'name')) ?? named?.[1];
  let isPrivate = node.type === 'class_specifier';
  for (const member of select(body, '*')) {
    if (member.type === 'access_specifier') isPrivate = x.text(member) === 'private';
    if (isPrivate) for (const part of [member, ...member.children]) privateMembers.add(part);
    if (!hasKeyword(node, 'class') && !hasKeyword(node, 'struct')) plainEnumerators.add(member);
  }
  if (!name && isAlone) x.children(body, block);
  if (!name) return isAlone ? UNKNOWN : defineAnonymous(x, body, block, []);

  const { start, end } = named?.[0] ?? node;
  const kind = node.type === 'enum_specifier' ? 'enum' : 'class';
  // The specialisations of a template are parts of one symbol.
  const isOpen = node.field !== 'type' || selectOne(node, 'template_type') !== undefined;
  const rule = defineType({ kind, name: () => [name], bases, isOpen: isOpen && x.grammar.hasImplicitThis === true });
  return rule(x, Object.assign(node, { start, end }), block, AS_TYPE) ?? UNKNOWN;
}

export const enumerator: Rule = (x, node, block) => {
  const [nameNode, body] = [selectOne(node, 'name'), selectOne(node, 'value')];
  const position = x.define(block, { node, nameNode, kind: block.holdsMembers ? 'property' : 'variable', body });
  const isAtTop = block.holdsMembers && x.facts.symbol(block.owner).parent === undefined;
  if (isAtTop && plainEnumerators.has(node)) x.top.bind(x.text(nameNode), symbolChain(position), false);
  x.visit(body, block.local(position));
};

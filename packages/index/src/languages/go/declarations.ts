import { type Chain, FOREIGN, follow, ITEM, typeOf, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import {
  defineAnonymous,
  defineFunction,
  defineType,
  defineVariables,
  membersOutside,
} from '../toolkit/definitions.js';
import { READ, type Extractor, type Rule } from '../toolkit/extractor.js';
import { select, selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';

/** One node for each parameter or result: `a, b int` counts twice. */
function spread(list: SyntaxNode | undefined): SyntaxNode[] {
  return select(list, '*').flatMap((one) => Array<SyntaxNode>(Math.max(1, select(one, 'name').length)).fill(one));
}

export function resultTypes(node: SyntaxNode): SyntaxNode[] {
  const [result] = select(node, 'result');
  if (result?.type !== 'parameter_list') return result ? [result] : [];
  // Copies, as the declaration is read again to bind the results' names.
  return spread(result).flatMap((one) =>
    select(one, 'name').length > 0 ? structuredClone(select(one, 'type')) : select(one, 'type'),
  );
}

export const functionDeclaration = defineFunction({
  parameters: (node) => spread(selectOne(node, 'parameters')),
  isVariadic: ({ type }) => type === 'variadic_parameter_declaration',
  returns: resultTypes,
});

export const methodDeclaration: Rule = (x, node, block, use) => {
  const receiver = selectOne(node, 'receiver');
  const [variable, type] = [selectOne(receiver, '*/name'), selectOne(receiver, '*/type')];
  const [name = '', ...generics] = x.text(type).match(/[\p{L}\p{N}_]+/gu) ?? [];
  x.take(receiver);
  const header = block.inside(block.owner);
  for (const generic of generics) header.bind(generic, UNKNOWN);
  const instance = x.type(type, header);
  header.bind(x.text(variable), instance);
  functionDeclaration(x, node, membersOutside(header, instance, name), use);
};

const STRUCT = defineType({ kind: 'class', body: 'struct_type/*', isOpen: true });
const INTERFACE = defineType({ kind: 'interface', body: 'interface_type' });
const NAMED = defineType({ kind: 'type', body: 'type', aliased: 'type', isOpen: true });

export const typeSpec: Rule = (x, node, block, use) => {
  const type = selectOne(node, 'type');
  if (type?.type === 'struct_type') x.take(type);
  const rule = type?.type === 'struct_type' ? STRUCT : type?.type === 'interface_type' ? INTERFACE : NAMED;
  rule(x, node, block, use);
};

export const structType: Rule = (x, node, block) => defineAnonymous(x, selectOne(node, '*') ?? node, block, []);

export const interfaceType: Rule = (x, node, block) =>
  select(node, '*').length === 0 ? UNKNOWN : defineAnonymous(x, node, block, [], 'interface');

const FIELDS = defineVariables({ names: 'name', type: 'type' });

/** An embedded type lends its members, and is a field named after it. */
export const fieldDeclaration: Rule = (x, node, block, use) => {
  if (selectOne(node, 'name')) return FIELDS(x, node, block, use);
  const type = selectOne(node, 'type');
  const name = /([\p{L}\p{N}_]*)(\[[^]*)?$/u.exec(x.text(type))?.[1] ?? '';
  const instance = embed(x, type, block);
  (x.facts.symbol(block.owner).fields ??= []).push([name, instance]);
};

export const typeElement: Rule = (x, node, block) =>
  block.holdsMembers ? embed(x, selectOne(node, '*'), block) : x.type(selectOne(node, '*'), block);

function embed(x: Extractor, type: SyntaxNode | undefined, block: Block): Chain {
  const instance = x.type(type, block);
  (x.facts.symbol(block.owner).bases ??= []).push(typeOf(instance));
  return instance;
}

export const compositeLiteral: Rule = (x, node, block) => {
  const instance = x.type(selectOne(node, 'type'), block, { kind: 'call' });
  readElements(x, selectOne(node, 'body'), instance, block);
  return instance;
};

/** A key names a field, unless the type is a map; an element's own type may be left out. */
function readElements(x: Extractor, body: SyntaxNode | undefined, instance: Chain, block: Block): void {
  for (const element of select(body, '*')) {
    const key = selectOne(element, 'key/identifier');
    if (key && !/[\]}]$/.test(instance) && instance !== FOREIGN)
      x.member(instance, x.text(key), key.start, block, READ);
    const nested = selectOne(element, element.type === 'keyed_element' ? 'value/literal_value' : 'literal_value');
    if (nested) readElements(x, nested, follow(instance, ITEM), block);
  }
}

export const rangeClause: Rule = (x, node, block) => {
  const collection = x.visit(selectOne(node, 'right'), block);
  if (!node.children.some(({ type }) => type === ':=')) return;
  for (const [i, name] of select(node, 'left/*').entries())
    block.bind(x.take(name), i === 1 ? follow(collection, ITEM) : UNKNOWN);
};

export const typeSwitch: Rule = (x, node, block) => {
  const inner = block.local();
  const alias = x.take(selectOne(node, 'alias'));
  x.visit(selectOne(node, 'initializer'), inner);
  const value = x.visit(selectOne(node, 'value'), inner);
  for (const branch of select(node, 'type_case|default_case')) {
    const types = select(branch, 'type').map((type) => x.type(type, inner));
    const body = inner.local();
    body.bind(alias, types.length === 1 ? (types[0] as Chain) : value);
    x.children(branch, body);
  }
};

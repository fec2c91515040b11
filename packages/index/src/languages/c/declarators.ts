import { type Chain, collectionOf, RETURNED } from '../chain.js';
import type { Extractor } from '../toolkit/extractor.js';
import { select, selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';

export interface Declarator {
  /** Undefined for an abstract one, as in a cast. */
  name: SyntaxNode | undefined;
  /** The pointers, arrays and functions around the name, in the order in which they apply to the type. */
  layers: SyntaxNode[];
  /** Set when a function is what it declares. */
  function: SyntaxNode | undefined;
}

const isFunction = (layer: SyntaxNode | undefined) => layer?.type.endsWith('function_declarator') ?? false;
const isWrapper = ({ type }: SyntaxNode) => type.endsWith('_declarator') && type !== 'structured_binding_declarator';

export function unwrap(declarator: SyntaxNode | undefined): Declarator {
  const layers: SyntaxNode[] = [];
  let name = declarator;
  while (name && isWrapper(name)) {
    if (/pointer|array|function/.test(name.type)) layers.push(name);
    const isBare = /reference|parenthesized|variadic|attributed/.test(name.type);
    name = isBare
      ? select(name, '*').find(({ type }) => !/modifier|^attribute_/.test(type))
      : selectOne(name, 'declarator');
  }
  // The parameters of a conversion are inside its name.
  let last = name;
  while (last?.type === 'qualified_identifier') last = selectOne(last, 'name');
  if (last?.type === 'operator_cast') return { ...unwrap(selectOne(last, 'declarator')), name };
  return { name, layers, function: isFunction(layers.at(-1)) ? layers.at(-1) : undefined };
}

/** A pointer is a collection of what it points at, so that `*`, `->` and `[]` all take an item. */
export function applyLayers(base: Chain, layers: readonly SyntaxNode[]): Chain {
  return layers.reduce((value, layer, i) => {
    if (isFunction(layer)) return `${value}.${RETURNED}`;
    return isFunction(layers[i - 1]) ? value : collectionOf(value, 'sequence');
  }, base);
}

export function arityOf(x: Extractor, declarator: SyntaxNode): [least: number, most: number | null] {
  const list = selectOne(declarator, 'parameters')?.children ?? [];
  const parameters = list.filter(
    (one) => /^(optional_)?parameter_declaration$/.test(one.type) && x.text(one) !== 'void',
  );
  const required = parameters.filter(({ type }) => type === 'parameter_declaration');
  const isVariadic = list.some(({ type }) => type === '...' || type.startsWith('variadic'));
  return [required.length, isVariadic ? null : parameters.length];
}

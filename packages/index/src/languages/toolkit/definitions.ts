import { type Chain, follow, INSTANCE, instanceOf, resultOf, symbolChain, typeOf, UNKNOWN } from '../chain.js';
import type { SymbolFact, SymbolKind } from '../facts.js';
import type { Block, EnclosingType } from './block.js';
import { typesOf } from './expressions.js';
import type { Extractor, Rule } from './extractor.js';
import { select, selectOne, type Selector } from './select.js';
import type { SyntaxNode } from './syntax-tree.js';

export interface TypeParts {
  kind: SymbolKind;
  /** The default is the field `name`, and likewise for `body` and `type_parameters`. */
  name?: Selector;
  body?: Selector;
  generics?: Selector;
  bases?: Selector;
  /** The type that an alias stands for. */
  aliased?: Selector;
  /** True when members or bases may also be declared elsewhere. */
  isOpen?: boolean;
}

export function defineType(parts: TypeParts): Rule {
  return (x, node, block) => {
    const [nameNode, body] = [selectOne(node, parts.name ?? 'name'), selectOne(node, parts.body ?? 'body')];
    const position = x.define(block, { node, nameNode, kind: parts.kind, body });
    const symbol = x.facts.symbol(position);
    // Bases are named from outside the type, or finding one would need the bases.
    const header = block.inside(position);
    header.type = { chain: symbolChain(position) };
    for (const generics of select(node, parts.generics ?? 'type_parameters')) x.visit(generics, header);
    const bases = typesOf(x, select(node, parts.bases), header).map(typeOf);
    if (bases.length > 0) symbol.bases = bases;
    if (parts.isOpen) symbol.isOpen = true;
    describe(symbol, 'value', x.type(selectOne(node, parts.aliased), header));
    readMembers(x, node, body, membersOf(x, header, position));
    return follow(symbolChain(position), INSTANCE);
  };
}

/** Defines a type without a name, whose members are the children of `body`, and returns an instance. */
export function defineAnonymous(
  x: Extractor,
  body: SyntaxNode,
  block: Block,
  bases: Chain[],
  kind: SymbolKind = 'class',
): Chain {
  const local = block.local();
  const position = x.define(local, { node: body, nameNode: undefined, name: 'anonymous', kind, body });
  x.facts.symbol(position).bases = bases;
  readMembers(x, body, body, membersOf(x, local, position));
  return follow(symbolChain(position), INSTANCE);
}

/** A block whose definitions belong to a type that is declared elsewhere. `instance` is a value of it. */
export function membersOutside(block: Block, instance: Chain, qualifier: string): Block {
  return withMembers(block.inside(block.owner), { chain: typeOf(instance), qualifier });
}

function membersOf(x: Extractor, block: Block, position: number): Block {
  return withMembers(block.inside(position, x.grammar.hasImplicitThis), { chain: symbolChain(position) });
}

function withMembers(block: Block, type: EnclosingType): Block {
  return Object.assign(block, { type, holdsMembers: true });
}

function readMembers(x: Extractor, node: SyntaxNode, body: SyntaxNode | undefined, members: Block): void {
  x.take(body);
  x.children(node, members);
  if (body) x.children(body, members);
}

export interface FunctionParts {
  /** Otherwise it is a function, or in a type a method. A constructor's name is `constructor`. */
  kind?: 'constructor';
  /** The name of a function that has none written, such as an operator. */
  named?(x: Extractor, node: SyntaxNode): string;
  name?: Selector;
  body?: Selector;
  generics?: Selector;
  /** Picks each parameter that a call gives an argument for. */
  parameters: Selector;
  isOptional?(parameter: SyntaxNode): boolean;
  isVariadic?(parameter: SyntaxNode): boolean;
  /** Picks the type of each result. */
  returns?: Selector;
}

export function defineFunction(parts: FunctionParts): Rule {
  return (x, node, block) => {
    const parameters = select(node, parts.parameters);
    const required = parameters.filter((one) => !parts.isOptional?.(one) && !parts.isVariadic?.(one));
    const position = x.define(block, {
      node,
      nameNode: selectOne(node, parts.name ?? 'name'),
      name: parts.kind ?? parts.named?.(x, node),
      kind: parts.kind ?? (block.holdsMembers ? 'method' : 'function'),
      body: selectOne(node, parts.body ?? 'body'),
      arity: [required.length, parameters.some((one) => parts.isVariadic?.(one)) ? null : parameters.length],
    });
    const symbol = x.facts.symbol(position);
    const inner = block.inside(position, x.grammar.hasImplicitThis && symbol.memberOf !== undefined);
    inner.isLocal = true;
    for (const generics of select(node, parts.generics ?? 'type_parameters')) x.visit(generics, inner);
    const [first = UNKNOWN, ...others] = typesOf(x, select(node, parts.returns), inner);
    describe(symbol, 'returns', first);
    if (others.length > 0) symbol.results = others;
    x.children(node, inner);
  };
}

export interface VariableParts {
  /** Picks the declarators, each with its own `names` and `values`. The default is the node itself. */
  each?: Selector;
  names: Selector;
  /** Below the node itself. A type that is only a keyword for inference must evaluate to unknown. */
  type?: Selector;
  values?: Selector;
  /** A step from the value to what the variable holds, as in a loop. */
  step?: string;
  /** Changes the declared type, as for a parameter that collects the rest. */
  wrap?(value: Chain, declarator: SyntaxNode): Chain;
}

/** Parameters and local variables are only bound; fields and top-level variables become symbols. */
export function defineVariables(parts: VariableParts): Rule {
  return (x, node, block) => {
    let declared: Chain | undefined;
    const declarators = select(node, parts.each ?? '.');
    for (const declarator of declarators) {
      const names = select(declarator, parts.names);
      const valueNodes = select(declarator, parts.values);
      const kind = block.holdsMembers ? 'property' : 'variable';
      const positions =
        block.isLocal && !block.holdsMembers
          ? []
          : names.map((nameNode) => x.define(block, { node, nameNode, kind, body: valueNodes[0] }));
      const inner = positions[0] === undefined ? block : block.local(positions[0]);
      declared ??= x.type(selectOne(node, parts.type), inner);
      const values = valueNodes.map((value) => x.visit(value, inner));
      for (const [i, nameNode] of names.entries()) {
        const given = values.length === names.length ? (values[i] as Chain) : resultOf(values[0] ?? UNKNOWN, i);
        const inferred = parts.step ? follow(given, parts.step) : given;
        const value = declared === UNKNOWN ? inferred : (parts.wrap?.(declared, declarator) ?? declared);
        const position = positions[i];
        if (position === undefined) block.bind(x.take(nameNode), value);
        else describe(x.facts.symbol(position), 'value', value);
      }
    }
  };
}

/** A type parameter stands for its first bound. */
export function typeParameter(parts: { names: Selector; bounds?: Selector }): Rule {
  return (x, node, block) => {
    const names = select(node, parts.names).map((nameNode) => x.take(nameNode));
    for (const name of names) block.bind(name, UNKNOWN);
    bindToBound(x, names, select(node, parts.bounds), block);
  };
}

export function bindToBound(x: Extractor, names: string[], bounds: SyntaxNode[], block: Block): void {
  const bound = typeOf(typesOf(x, bounds, block)[0] ?? UNKNOWN);
  // A call makes a foreign bound unknown: the repository's own types may be what fits it.
  for (const name of names) block.bind(name, bounds.length > 0 && bound.includes('.') ? instanceOf(bound) : UNKNOWN);
}

function describe(symbol: SymbolFact, aspect: 'value' | 'returns', chain: Chain): void {
  if (chain !== UNKNOWN) symbol[aspect] = chain;
}

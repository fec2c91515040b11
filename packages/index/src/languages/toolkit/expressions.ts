import {
  CALL,
  type Chain,
  collectionOf,
  follow,
  FOREIGN,
  INSTANCE,
  instanceOf,
  RETURNED,
  SUPER,
  typeOf,
  unify,
  UNKNOWN,
} from '../chain.js';
import type { Block } from './block.js';
import { AS_TYPE, type Extractor, type Rule } from './extractor.js';
import { select, selectOne, type Selector } from './select.js';
import type { SyntaxNode } from './syntax-tree.js';

/** Nothing in the node is a use. */
export const skip: Rule = (x, node) => {
  for (const part of node.children) x.take(part);
};

/** A value of the language's own, such as a string. */
export const literal: Rule = () => FOREIGN;

export const name: Rule = (x, node, block, use) => x.name(x.text(node), node.start, block, use);

/** A name that only types have. */
export const typeName: Rule = (x, node, block, use) => name(x, node, block, use.kind === 'read' ? AS_TYPE : use);

export const self: Rule = (_x, _node, block) => follow(block.type?.chain ?? UNKNOWN, INSTANCE);

export const base: Rule = (_x, _node, block) => follow(block.type?.chain ?? UNKNOWN, SUPER);

/** A node whose variables end with it. */
export const scoped: Rule = (x, node, block) => x.children(node, block.local());

/** Children that spell a name without using it, such as a label or a named argument's key. */
export function ignores(names: Selector): Rule {
  return (x, node) => {
    for (const part of select(node, names)) x.take(part);
  };
}

/** The value of a child, after one more step if given. Of several children, the value that they agree on. */
export function valueOf(inner: Selector, step?: string): Rule {
  return (x, node, block, use) => {
    const value = unify(select(node, inner).map((part) => x.visit(part, block, step ? undefined : use)));
    return step ? follow(value, step) : value;
  };
}

/** A value of the type that a child names: a cast, a pointer type, or a type with modifiers. */
export function ofType(type: Selector): Rule {
  return (x, node, block, use) => x.type(selectOne(node, type), block, use.kind === 'call' ? use : AS_TYPE);
}

export function member(parts: { receiver: Selector; name: Selector }): Rule {
  return (x, node, block, use) => {
    const nameNode = select(node, parts.name).at(-1);
    const text = x.take(nameNode);
    const receiver = x.visit(selectOne(node, parts.receiver), block, use.kind === 'type' ? use : undefined);
    return x.member(receiver, text, (nameNode ?? node).start, block, use);
  };
}

/** `arguments` picks each argument. */
export function call(parts: { callee: Selector; arguments: Selector }): Rule {
  return (x, node, block) => {
    const count = select(node, parts.arguments).length;
    return follow(x.visit(selectOne(node, parts.callee), block, { kind: 'call', count }), CALL);
  };
}

/** A call that names its method itself. Without a receiver it is a method in reach, and never a variable. */
export function methodCall(parts: { receiver: Selector; name: Selector; arguments: Selector }): Rule {
  return (x, node, block) => {
    const [receiver, nameNode] = [selectOne(node, parts.receiver), selectOne(node, parts.name)];
    const use = { kind: 'call', count: select(node, parts.arguments).length } as const;
    const owner = receiver ? x.visit(receiver, block) : block.outside;
    return follow(x.member(owner, x.take(nameNode), (nameNode ?? node).start, block, use), CALL);
  };
}

/** Makes a value of a type, which counts as calling the type. */
export function construct(type: Selector): Rule {
  return (x, node, block) => x.type(selectOne(node, type), block, { kind: 'call' });
}

/** An array, slice or map type that the language has syntax for. */
export function collectionType(item: Selector, shape: 'sequence' | 'mapping' = 'sequence'): Rule {
  return (x, node, block) => collectionOf(x.type(selectOne(node, item), block), shape);
}

export function functionType(result: Selector): Rule {
  return (x, node, block) => {
    const inner = block.local();
    const value = x.type(selectOne(node, result), inner);
    x.children(node, inner);
    return `${value}.${RETURNED}`;
  };
}

export interface GenericTypes {
  name: Selector;
  arguments: Selector;
  /** Library types that hold values of their first argument. */
  sequences: readonly string[];
  /** Library types that hold values of their second argument. */
  mappings: readonly string[];
  /** Matches a qualified name from the library. */
  libraryPath?: RegExp;
  /** Library types that have their first argument's members. */
  pointers?: readonly string[];
  /** True when any other library type may be such a pointer too. */
  mayForward?: boolean;
}

export function genericType(parts: GenericTypes): Rule {
  return (x, node, block, use) => {
    const instance = x.type(selectOne(node, parts.name), block, use);
    const [first = UNKNOWN, second = UNKNOWN] = typesOf(x, select(node, parts.arguments), block);
    const path = x.text(selectOne(node, parts.name));
    const written = /\w*$/.exec(path)?.[0] ?? '';
    if (parts.pointers?.includes(written)) return first;
    // Only a bare name can be looked up again, to see whether it is a type of the repository's own.
    if (written !== path && !parts.libraryPath?.test(path))
      return parts.mayForward ? instanceOf(typeOf(instance)) : instance;
    const own = written === path ? written : '';
    if (parts.sequences.includes(written)) return collectionOf(first, 'sequence', own);
    if (parts.mappings.includes(written)) return collectionOf(second, 'mapping', own);
    return parts.mayForward ? instanceOf(typeOf(instance)) : instance;
  };
}

export function typesOf(x: Extractor, nodes: SyntaxNode[], block: Block): Chain[] {
  return nodes.map((node) => x.type(node, block));
}

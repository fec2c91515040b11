import { type Chain, follow, INSTANCE, UNKNOWN } from '../chain.js';
import { shortName } from '../facts.js';
import type { Block } from '../toolkit/block.js';
import { membersOutside } from '../toolkit/definitions.js';
import type { Extractor } from '../toolkit/extractor.js';
import { select, selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { applyLayers, arityOf, type Declarator } from './declarators.js';
import { bareName, readQualifiers, spelling } from './names.js';

/** Where a declared name belongs: `Type::name` is a member, though it is written outside the type. */
export function homeOf(x: Extractor, name: SyntaxNode | undefined, block: Block): Block {
  const [owner, written] = readQualifiers(x, name, block) ?? [];
  return owner && written ? membersOutside(block, follow(owner, INSTANCE), written) : block;
}

/** The block for the code of the symbol at `position`, which sees its type's members and its namespace's names. */
export function codeOf(block: Block, position: number): Block {
  return Object.assign(block.inside(position, true), { isLocal: true });
}

/** Defines a function or its prototype. `typeIn` reads the type before the declarator. */
export function defineFunction(
  x: Extractor,
  node: SyntaxNode,
  declarator: Declarator & { function: SyntaxNode },
  around: Block,
  typeIn: (block: Block) => Chain,
): void {
  const block = homeOf(x, declarator.name, around);
  const nameNode = bareName(declarator.name);
  const name = spelling(x, nameNode);
  const typeName = block.type?.qualifier ?? shortName(x.facts.outline.symbols[block.owner]?.name ?? '');
  const isConstructor = block.holdsMembers && name === typeName;
  if (!isConstructor && !selectOne(node, 'type') && nameNode?.type.endsWith('identifier') && !selectOne(node, 'body')) {
    // Only a macro can stand there without a type.
    x.name(x.take(nameNode), node.start, block, { kind: 'call' });
    return x.children(node, block.local());
  }
  const position = x.define(block, {
    node,
    nameNode,
    name: isConstructor ? 'constructor' : name,
    kind: isConstructor ? 'constructor' : block.holdsMembers ? 'method' : 'function',
    body: selectOne(node, 'field_initializer_list|body|try_statement'),
    arity: arityOf(x, declarator.function),
  });
  const inner = codeOf(block, position);
  const leading = applyLayers(typeIn(inner), declarator.layers.slice(0, -1));
  for (const parameter of select(declarator.function, 'parameters/*')) x.visit(parameter, inner);
  const trailing = selectOne(declarator.function, 'trailing_return_type/*');
  const returns = trailing ? x.type(trailing, inner) : leading;
  if (returns !== UNKNOWN) x.facts.symbol(position).returns = returns;
  // The qualified name defines the function and is no use of it, but its template arguments are uses.
  for (let part = declarator.name; part?.type === 'qualified_identifier'; part = selectOne(part, 'name')) {
    for (const list of select(part, 'scope|name/arguments')) x.visit(list, inner);
    x.take(part);
  }
  if (node.type === 'function_definition') x.children(node, inner);
}

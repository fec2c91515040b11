import { CALL, type Chain, COMPUTED, EACH, follow, ITEM, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import * as is from '../toolkit/expressions.js';
import { AS_TYPE, type Extractor, READ, type Rule, type Use } from '../toolkit/extractor.js';
import { type Grammar, parserFor } from '../toolkit/parser.js';
import { select, selectOne, words } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import * as define from './definitions.js';
import { begin, namespace, requirement, resolve, useDeclaration } from './names.js';
import { documented, named, primitive, union } from './types.js';

const NAMES = 'name qualified_name relative_name relative_scope';
const isName = (node: SyntaxNode | undefined) => words(NAMES).includes(node?.type ?? '');

/** Reads the parts of a name with it. */
function whole(rule: Rule): Rule {
  return (x, node, block, use) => {
    is.skip(x, node, block, use);
    return rule(x, node, block, use);
  };
}

/** What stands before `::`: a class, or a value. */
function scopeOf(x: Extractor, node: SyntaxNode | undefined, block: Block): Chain {
  return node && isName(node) ? resolve(x, 'types', x.take(node), node.start, block, AS_TYPE) : x.visit(node, block);
}

/** `f(...)` does not call `f`, but makes a closure of it. */
function useIn(node: SyntaxNode): Use {
  const isCall = selectOne(node, 'arguments') && !selectOne(node, 'arguments/variadic_placeholder');
  return isCall ? { kind: 'call', count: 0 } : READ;
}

const member: Rule = (x, node, block) => {
  const [owner, nameNode] = select(node, '*');
  const receiver = owner?.field === 'object' ? x.visit(owner, block) : scopeOf(x, owner, block);
  const isSpelled = nameNode?.type === 'name' || node.type === 'scoped_property_access_expression';
  const name = isSpelled ? x.take(nameNode).replace('$', '') : COMPUTED;
  const use = isSpelled ? useIn(node) : READ;
  const value = x.member(receiver, name === '__construct' ? 'constructor' : name, (nameNode ?? node).start, block, use);
  return use.kind === 'call' ? follow(value, CALL) : value;
};

const creation: Rule = (x, node, block) => {
  const made = selectOne(node, '*');
  if (made?.type === 'anonymous_class') return x.visit(made, block);
  if (isName(made)) return x.type(made, block, { kind: 'call' });
  x.member(UNKNOWN, 'constructor', node.start, block, { kind: 'call' });
  return UNKNOWN;
};

/** `[$object, 'method']` and `[Type::class, 'method']` hand a method over. */
const array: Rule = (x, node, block) => {
  const [owner, name, ...others] = select(node, 'array_element_initializer/*');
  const method = /^['"](\w+)['"]$/.exec(x.text(name))?.[1];
  const isOwner = owner?.type === 'variable_name' || x.text(owner).endsWith('::class');
  if (!name || !method || !isOwner || others.length > 0 || select(node, '*').length !== 2) return;
  const receiver = owner?.type === 'variable_name' ? x.visit(owner, block) : scopeOf(x, selectOne(owner, '*'), block);
  x.take(owner);
  x.member(receiver, method, name.start, block, READ);
};

/** Gives a value to a variable, or an unknown one to each in a list. One that gets different values is unknown. */
function assign(x: Extractor, target: SyntaxNode | undefined, value: Chain, block: Block): void {
  if (target?.type !== 'variable_name') {
    if (/^(list_literal|pair|by_ref)$/.test(target?.type ?? ''))
      for (const part of select(target, '*')) assign(x, part, UNKNOWN, block);
    return;
  }
  const earlier = block.lookup(x.text(target));
  if (!earlier) block.bind(x.text(target), value);
  else if (earlier.value !== value) earlier.value = UNKNOWN;
}

const assignment: Rule = (x, node, block) => {
  const target = selectOne(node, 'left');
  const given = x.visit(selectOne(node, 'right'), block);
  const value = given === UNKNOWN ? documented(x, node, block, 'var') : given;
  assign(x, target, value, block);
  const field = /^\$this->(\w+)$/.exec(x.text(target))?.[1];
  const owner = Number(block.type?.chain.slice(1));
  if (field && owner >= 0 && x.text(selectOne(node, 'right')) !== 'null')
    x.facts.fieldsOf(owner).assign(field, () => value);
  return value;
};

const loop: Rule = (x, node, block) => {
  const [items, target] = select(node, '*');
  const item = follow(x.visit(items, block), EACH);
  const [key, variable] = target?.type === 'pair' ? select(target, '*') : [undefined, target];
  assign(x, key, UNKNOWN, block);
  assign(x, variable, item, block);
};

const grammar: Grammar = {
  wasm: 'php',
  begin,
  isPrivate: (x, node) => x.text(selectOne(node, 'visibility_modifier')) === 'private',
  rules: {
    namespace_definition: namespace,
    namespace_use_declaration: useDeclaration,
    'require_expression require_once_expression include_expression include_once_expression': requirement,
    'class_declaration trait_declaration': define.type('class'),
    interface_declaration: define.type('interface'),
    enum_declaration: define.type('enum'),
    anonymous_class: define.anonymousClass,
    'function_definition method_declaration': define.namedFunction,
    'anonymous_function arrow_function': define.closure,
    'property_declaration const_declaration enum_case': define.values,
    use_as_clause: (x, node, block) => {
      const original = selectOne(node, '*');
      if (original?.type === 'name') x.member(block.type?.chain ?? UNKNOWN, x.text(original), node.start, block, READ);
      for (const name of select(node, 'name')) x.take(name);
    },
    [NAMES]: whole((x, node, block, use) => resolve(x, 'values', x.text(node), node.start, block, use)),
    variable_name: whole((x, node, block, use) =>
      x.text(node) === '$this' ? is.self(x, node, block, use) : block.lookup(x.text(node))?.value,
    ),
    [`member_access_expression nullsafe_member_access_expression member_call_expression nullsafe_member_call_expression
      scoped_call_expression scoped_property_access_expression class_constant_access_expression`]: member,
    function_call_expression: (x, node, block) =>
      follow(x.visit(selectOne(node, 'function'), block, useIn(node)), CALL),
    'object_creation_expression attribute': creation,
    array_creation_expression: array,
    'assignment_expression reference_assignment_expression augmented_assignment_expression': assignment,
    foreach_statement: loop,
    catch_clause: (x, node, block) =>
      block.bind(x.take(selectOne(node, 'name')), x.type(selectOne(node, 'type'), block)),
    binary_expression: (x, node, block) => {
      if (!node.children.some(({ type }) => type === 'instanceof')) return;
      x.visit(selectOne(node, 'left'), block);
      scopeOf(x, selectOne(node, 'right'), block);
    },
    subscript_expression: is.valueOf((node) => select(node, '*').slice(0, 1), ITEM),
    'parenthesized_expression clone_expression': is.valueOf('*'),
    conditional_expression: is.valueOf('body|alternative'),
    argument: is.ignores((node) => select(node, '*').filter(({ field }) => field === 'name')),
    'named_label_statement goto_statement declare_directive': is.skip,
  },
  types: {
    [`${NAMES} named_type`]: whole(named),
    primitive_type: primitive,
    'optional_type union_type type_list': union,
  },
  tokens: {
    isImport: ({ type, children: [first] }) =>
      type === 'namespace_use_declaration' || (type === 'expression_statement' && isPlainRequire(first)),
    verbatim: words('string encapsed_string heredoc nowdoc shell_command_expression text'),
    groups: ['parenthesized_expression'],
    // Without a body, a namespace contains nothing, and still says where all that follows belongs.
    isContainer: (node) => node.field === 'body' || (node.type === 'namespace_definition' && !!selectOne(node, 'body')),
  },
};

function isPlainRequire(node: SyntaxNode | undefined): boolean {
  const runsNothing = ({ type, children }: SyntaxNode): boolean =>
    !/variable|assignment|member|scoped|creation/.test(type) && children.every(runsNothing);
  return node !== undefined && /^(require|include)/.test(node.type) && runsNothing(node);
}

export const loadParser = () => parserFor(grammar);

import { collectionOf, EACH, follow, FOREIGN, INSTANCE, ITEM, SUPER, typeOf, UNKNOWN } from '../chain.js';
import { defineAnonymous, defineFunction, defineType, defineVariables, typeParameter } from '../toolkit/definitions.js';
import * as is from '../toolkit/expressions.js';
import type { Rule } from '../toolkit/extractor.js';
import { type Grammar, parserFor } from '../toolkit/parser.js';
import { hasKeyword, select, selectOne, words } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { enterPackage, importDeclaration, qualified } from './packages.js';

const parameters = 'parameters/formal_parameter|spread_parameter';
const isVariadic = ({ type }: SyntaxNode) => type === 'spread_parameter';
const interfaces = 'interfaces|extends_interfaces/type_list/*';
const last = (node: SyntaxNode) => select(node, '*').slice(-1);
const wrap = (item: string, declarator: SyntaxNode) =>
  selectOne(declarator, 'dimensions') ? collectionOf(item, 'sequence') : item;

const creation: Rule = (x, node, block) => {
  const instance = x.type(selectOne(node, 'type'), block, { kind: 'call' });
  const body = selectOne(node, 'class_body');
  return body ? defineAnonymous(x, body, block, [typeOf(instance)]) : instance;
};

const enumConstant: Rule = (x, node, block, use) => {
  const [nameNode, body] = [selectOne(node, 'name'), selectOne(node, 'body')];
  const type = block.type?.chain ?? UNKNOWN;
  const position = x.define(block, { node, nameNode, kind: 'property', body: body ?? selectOne(node, 'arguments') });
  const inner = block.local(position);
  x.facts.symbol(position).value = follow(type, INSTANCE);
  x.member(type, 'constructor', node.start, inner, { ...use, kind: 'call' });
  if (body) defineAnonymous(x, body, inner, [type]);
  x.children(node, inner);
};

const constructorCall: Rule = (x, node, block) => {
  const type = block.type?.chain ?? UNKNOWN;
  const owner = x.take(selectOne(node, 'constructor')) === 'super' ? follow(type, SUPER) : type;
  x.member(owner, 'constructor', node.start, block, { kind: 'call' });
};

/** `Type::method` hands the method over to be called. */
const methodReference: Rule = (x, node, block) => {
  const [receiver, name] = [node.children[0], node.children.at(-1)];
  if (name?.type === 'new') x.type(receiver, block, { kind: 'call' });
  else x.member(x.visit(receiver, block), x.take(name), name?.start ?? node.start, block, { kind: 'call' });
};

const plainField = is.member({ receiver: 'object', name: 'field' });

const fieldAccess: Rule = (x, node, block, use) =>
  selectOne(node, 'field')?.type === 'this'
    ? x.type(selectOne(node, 'object'), block)
    : plainField(x, node, block, use);

const lambda: Rule = (x, node, block) => {
  const inner = block.local();
  const list = selectOne(node, 'parameters');
  for (const name of list?.type === 'identifier' ? [list] : select(list, 'identifier'))
    inner.bind(x.take(name), UNKNOWN);
  x.children(node, inner);
};

const loopVariable = defineVariables({ names: 'name', type: 'type', values: 'value', step: EACH });

const grammar: Grammar = {
  wasm: 'java',
  hasImplicitThis: true,
  begin: enterPackage,
  isPrivate: (_x, node) => hasKeyword(selectOne(node, 'modifiers'), 'private'),
  rules: {
    import_declaration: importDeclaration,
    module_declaration: is.skip,
    'class_declaration record_declaration': defineType({
      kind: 'class',
      bases: (node) => [...select(node, 'superclass/*'), ...select(node, interfaces)],
    }),
    'interface_declaration annotation_type_declaration': defineType({ kind: 'interface', bases: interfaces }),
    enum_declaration: defineType({ kind: 'enum', bases: interfaces }),
    enum_constant: enumConstant,
    'method_declaration annotation_type_element_declaration': defineFunction({
      parameters,
      isVariadic,
      returns: 'type',
    }),
    'constructor_declaration compact_constructor_declaration': defineFunction({
      kind: 'constructor',
      parameters,
      isVariadic,
    }),
    type_parameter: typeParameter({ names: 'type_identifier', bounds: 'type_bound/*' }),
    'field_declaration constant_declaration local_variable_declaration': defineVariables({
      each: 'declarator',
      names: 'name',
      type: 'type',
      values: 'value',
      wrap,
    }),
    'formal_parameter resource': defineVariables({ names: 'name', type: 'type', values: 'value', wrap }),
    spread_parameter: defineVariables({
      names: 'variable_declarator/name',
      type: (node) => select(node, '*').slice(-2, -1),
      wrap: (item) => collectionOf(item, 'sequence'),
    }),
    catch_formal_parameter: defineVariables({ names: 'name', type: 'catch_type/*' }),
    instanceof_expression: defineVariables({ names: 'name', type: 'right' }),
    'type_pattern record_pattern_component': defineVariables({ names: 'identifier', type: '*' }),
    enhanced_for_statement: (x, node, block, use) => {
      const inner = block.local();
      loopVariable(x, node, inner, use);
      x.children(node, inner);
    },
    lambda_expression: lambda,
    'block for_statement catch_clause try_with_resources_statement switch_block': is.scoped,
    identifier: is.name,
    type_identifier: (x, node, block, use) => (x.text(node) === 'var' ? UNKNOWN : is.typeName(x, node, block, use)),
    scoped_type_identifier: qualified(is.member({ receiver: '*', name: last })),
    scoped_identifier: qualified(is.member({ receiver: 'scope', name: 'name' })),
    field_access: qualified(fieldAccess),
    this: is.self,
    super: is.base,
    method_invocation: is.methodCall({ receiver: 'object', name: 'name', arguments: 'arguments/*' }),
    method_reference: methodReference,
    object_creation_expression: creation,
    explicit_constructor_invocation: constructorCall,
    array_creation_expression: is.collectionType('type'),
    array_access: is.valueOf('array', ITEM),
    cast_expression: is.ofType('type'),
    parenthesized_expression: is.valueOf('*'),
    assignment_expression: is.valueOf('left'),
    ternary_expression: is.valueOf('consequence|alternative'),
    element_value_pair: is.ignores('key'),
    'labeled_statement break_statement continue_statement': is.ignores('identifier'),
    'string_literal class_literal': is.literal,
  },
  types: {
    'integral_type floating_point_type boolean_type void_type': () => FOREIGN,
    array_type: is.collectionType('element'),
    'annotated_type wildcard': is.ofType(last),
    generic_type: is.genericType({
      name: 'type_identifier|scoped_type_identifier',
      arguments: 'type_arguments/*',
      libraryPath: /^java\./,
      sequences: words(`ArrayDeque ArrayList AtomicReference Collection Deque HashSet Iterable Iterator LinkedHashSet
        LinkedList List Optional Queue Set Stream Supplier ThreadLocal TreeSet`),
      mappings: words('ConcurrentHashMap ConcurrentMap HashMap LinkedHashMap Map TreeMap'),
    }),
  },
  tokens: {
    isImport: ({ type }) => type === 'import_declaration',
    verbatim: ['string_literal', 'character_literal'],
    groups: ['parenthesized_expression'],
  },
};

export const loadParser = () => parserFor(grammar);

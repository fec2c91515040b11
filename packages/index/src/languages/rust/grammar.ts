import { follow, FOREIGN, ITEM, UNKNOWN } from '../chain.js';
import { defineVariables } from '../toolkit/definitions.js';
import * as is from '../toolkit/expressions.js';
import { READ, type Rule } from '../toolkit/extractor.js';
import { type Grammar, parserFor } from '../toolkit/parser.js';
import { select, selectOne, words } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import * as items from './items.js';
import { macroDefinition, macroInvocation } from './macros.js';
import { externCrate, moduleItem, path, useDeclaration } from './paths.js';
import * as patterns from './patterns.js';

const POINTERS = words('Arc Box Cow MutexGuard Pin Rc Ref RefMut');
const POINTER_CONSTRUCTOR = /^(\w+::)*(Arc|Box|Pin|Rc)::(new|pin|clone)$/;

const firstChild = (node: SyntaxNode) => select(node, '*').slice(0, 1);
const withoutLifetimes = (list: string) => (node: SyntaxNode) =>
  select(node, list).filter(({ type }) => type !== 'lifetime');

const plainCall = is.call({ callee: 'function', arguments: 'arguments/*' });

const call: Rule = (x, node, block, use) => {
  const result = plainCall(x, node, block, use);
  const callee = selectOne(node, 'function');
  const isPointer = callee?.type === 'scoped_identifier' && POINTER_CONSTRUCTOR.test(x.text(callee));
  return isPointer ? x.visit(selectOne(node, 'arguments/*'), block) : result;
};

const structExpression: Rule = (x, node, block) => {
  const instance = x.type(selectOne(node, 'name'), block, { kind: 'call' });
  for (const name of select(node, 'body/*/field')) x.member(instance, x.take(name), name.start, block, READ);
  for (const name of select(node, 'body/shorthand_field_initializer/identifier'))
    x.member(instance, x.text(name), name.start, block, READ);
  return instance;
};

/** An item is in reach in its whole block, also above its definition. */
const block: Rule = (x, node, outer) => {
  const inner = outer.local();
  for (const item of select(
    node,
    'use_declaration|struct_item|enum_item|trait_item|function_item|const_item|static_item',
  ))
    x.visit(item, inner);
  x.children(node, inner);
};

const grammar: Grammar = {
  wasm: 'rust',
  restart: /^(?:pub|fn|async fn|impl|struct|enum|trait|mod|use)\b/gm,
  attribute: 'attribute_item',
  isPrivate: items.isPrivate,
  rules: {
    use_declaration: useDeclaration,
    extern_crate_declaration: externCrate,
    mod_item: moduleItem,
    'struct_item union_item': items.typeItem({ kind: 'class', body: 'field_declaration_list' }),
    enum_item: items.typeItem({ kind: 'enum' }),
    trait_item: items.typeItem({ kind: 'interface', bases: withoutLifetimes('bounds/*') }),
    'type_item associated_type': items.typeItem({ kind: 'type', body: 'type', aliased: 'type' }),
    ordered_field_declaration_list: items.positionalFields,
    enum_variant: items.enumVariant,
    impl_item: items.implItem,
    'function_item function_signature_item': items.functionItem,
    'field_declaration const_item static_item': defineVariables({ names: 'name', type: 'type', values: 'value' }),
    'type_parameter where_predicate': items.typeBounds,
    const_parameter: (x, node, around) => around.bind(x.take(selectOne(node, 'name')), UNKNOWN),
    macro_definition: macroDefinition,
    macro_invocation: macroInvocation,
    'let_declaration let_condition parameter': patterns.binding,
    for_expression: patterns.forLoop,
    'if_expression while_expression': patterns.conditional,
    match_expression: patterns.match,
    closure_expression: patterns.closure,
    block,
    'identifier type_identifier scoped_identifier scoped_type_identifier': path,
    self: is.self,
    field_expression: is.member({ receiver: 'value', name: 'field' }),
    call_expression: call,
    generic_function: is.valueOf('function'),
    struct_expression: structExpression,
    'try_expression await_expression': is.valueOf('*', ITEM),
    index_expression: (x, node, around) => {
      const collection = x.visit(selectOne(node, '*'), around);
      return select(node, '*')[1]?.type === 'range_expression' ? collection : follow(collection, ITEM);
    },
    reference_expression: is.valueOf('value'),
    // `(self.f)()` calls the field, not a method.
    'unary_expression parenthesized_expression': (x, node, around) => x.visit(selectOne(node, '*'), around),
    type_cast_expression: is.ofType('type'),
    'string_literal raw_string_literal': is.literal,
    type_binding: is.ignores('name'),
    'attribute_item inner_attribute_item visibility_modifier lifetime label': is.skip,
  },
  types: {
    'primitive_type unit_type': () => FOREIGN,
    'reference_type pointer_type qualified_type generic_type_with_turbofish higher_ranked_trait_bound':
      is.ofType('type'),
    'abstract_type dynamic_type': is.ofType('trait'),
    'bounded_type bracketed_type': is.ofType(firstChild),
    array_type: is.collectionType('element'),
    function_type: is.functionType('return_type'),
    generic_type: is.genericType({
      name: 'type',
      arguments: withoutLifetimes('type_arguments/*'),
      libraryPath: /^(std|core|alloc|io|fmt|anyhow|crate)::/,
      sequences: words('BTreeSet BoxFuture HashSet Mutex Option RefCell Result RwLock Vec VecDeque'),
      mappings: words('BTreeMap HashMap'),
      pointers: POINTERS,
      mayForward: true,
    }),
  },
  tokens: {
    // `pub use` changes what the module offers.
    isImport: (node) => node.type === 'use_declaration' && !selectOne(node, 'visibility_modifier'),
    verbatim: ['string_literal', 'raw_string_literal', 'char_literal'],
    groups: ['parenthesized_expression'],
    // A trailing comma makes a tuple of one, and may matter to a macro.
    spell: ({ type }, parent) =>
      type === ',' &&
      (parent.type.startsWith('token_') ||
        (/^tuple_(pattern|type)$/.test(parent.type) && select(parent, '*').length === 1))
        ? ','
        : undefined,
  },
};

export const loadParser = () => parserFor(grammar);

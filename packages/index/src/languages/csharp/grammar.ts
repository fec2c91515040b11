import { EACH, FILE_SCOPE, follow, FOREIGN, INSTANCE, ITEM, UNKNOWN } from '../chain.js';
import { defineVariables, typeParameter } from '../toolkit/definitions.js';
import * as is from '../toolkit/expressions.js';
import type { Rule } from '../toolkit/extractor.js';
import { type Grammar, parserFor } from '../toolkit/parser.js';
import { hasKeyword, select, selectOne, words } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import * as members from './members.js';
import { begin, finish, namespace, noteQualifier, using } from './namespaces.js';

/** A name without its type arguments. */
const bare = (node: SyntaxNode | undefined) => (node?.type === 'generic_name' ? selectOne(node, 'identifier') : node);
const valueAfterEquals = (node: SyntaxNode) => (hasKeyword(node, '=') ? select(node, '*').slice(-1) : []);

function access(receiver: string, name: string): Rule {
  return (x, node, block, use) => {
    const [owner, written] = [selectOne(node, receiver), selectOne(node, name)];
    const nameNode = bare(written);
    if (!nameNode) return;
    noteQualifier(x, owner);
    const keyword = { this: is.self, base: is.base }[node.children[0]?.type ?? ''];
    const value = keyword?.(x, node, block, use) ?? x.visit(owner, block, use.kind === 'type' ? use : undefined);
    return x.member(value, x.take(nameNode), nameNode.start, block, use);
  };
}

const genericName: Rule = (x, node, block, use) => x.visit(bare(node), block, use);

const fields = defineVariables({
  each: 'variable_declaration/variable_declarator',
  names: 'name',
  type: 'variable_declaration/type',
  values: valueAfterEquals,
});
const locals = defineVariables({ each: 'variable_declarator', names: 'name', type: 'type', values: valueAfterEquals });

/** Lets `rule` read the declarators, but for a `new()`, which needs the declared type. */
function variables(rule: Rule, path: string): Rule {
  return (x, node, block, use) => {
    const declarators = select(node, `${path}variable_declarator`);
    const created = declarators.map((one) => selectOne(one, 'implicit_object_creation_expression'));
    const first = x.facts.outline.symbols.length;
    for (const creation of created) x.take(creation);
    rule(x, node, block, use);
    x.take(selectOne(node, 'variable_declaration'));
    for (const [i, declarator] of declarators.entries()) {
      const declared = block.holdsMembers
        ? x.facts.outline.symbols[first]?.value
        : block.lookup(x.text(selectOne(declarator, 'name')))?.value;
      members.createInferred(x, created[i], declared ?? UNKNOWN, block.holdsMembers ? block.local(first) : block);
    }
  };
}

const creation: Rule = (x, node, block) =>
  members.initialise(x, node, x.type(selectOne(node, 'type'), block, { kind: 'call' }), block);

/** `[Cached]` makes a `CachedAttribute`. */
const attribute: Rule = (x, node, block) => {
  const nameNode = selectOne(node, 'name');
  if (nameNode?.type === 'identifier') x.name(`${x.text(nameNode)}Attribute`, node.start, block, { kind: 'call' });
  x.visit(nameNode, block, { kind: 'call' });
};

const loopVariable = defineVariables({ names: 'left', type: 'type', values: 'right', step: EACH });

const untyped: Rule = (x, node, block) => {
  const names = node.children.length === 0 ? [node] : select(node, 'name');
  for (const name of names) block.bind(x.take(name), UNKNOWN);
};

const plainCall = is.call({ callee: 'function', arguments: 'arguments/argument' });

const grammar: Grammar = {
  wasm: 'c_sharp',
  rejectsValidCode: true,
  hasImplicitThis: true,
  begin(x, root) {
    begin(x, root);
    members.noteMembersNamedLikeTypes(x, root);
  },
  finish,
  isPrivate: (x, node, _name, { holdsMembers, owner }) =>
    holdsMembers &&
    x.facts.symbol(owner).kind === 'class' &&
    node.type !== 'parameter' &&
    !members.hasModifier(x, node, /public|protected|internal/),
  isFileLocal: (x, node) => members.hasModifier(x, node, /file/),
  rules: {
    using_directive: using,
    'namespace_declaration file_scoped_namespace_declaration': namespace,
    'class_declaration struct_declaration record_declaration': members.type('class'),
    interface_declaration: members.type('interface'),
    enum_declaration: members.type('enum'),
    delegate_declaration: (x, node, block) => {
      const position = x.define(block, { node, nameNode: selectOne(node, 'name'), kind: 'type' });
      x.children(node, block.local(position));
    },
    enum_member_declaration: members.enumMember,
    method_declaration: members.method,
    local_function_statement: members.functionWith({ returns: 'type' }),
    constructor_declaration: members.functionWith({ kind: 'constructor' }),
    destructor_declaration: members.functionWith({ named: () => 'destructor' }),
    indexer_declaration: members.functionWith({ named: () => 'indexer', body: 'accessors|value' }),
    'operator_declaration conversion_operator_declaration': members.functionWith({
      named: (x, node) => `operator${x.text(node.children.find(({ field }) => field === 'operator'))}`,
    }),
    constructor_initializer: members.constructorCall,
    'property_declaration event_declaration': members.property,
    'field_declaration event_field_declaration': variables(fields, 'variable_declaration/'),
    variable_declaration: variables(locals, ''),
    'parameter_list bracketed_parameter_list': members.parameters,
    'parameter declaration_expression declaration_pattern recursive_pattern catch_declaration': defineVariables({
      names: 'name',
      type: 'type',
    }),
    'implicit_parameter tuple_pattern var_pattern from_clause parenthesized_variable_designation': untyped,
    type_parameter: typeParameter({ names: 'name' }),
    type_parameter_constraints_clause: members.constraint,
    foreach_statement: (x, node, block, use) => {
      const inner = block.local();
      loopVariable(x, node, inner, use);
      x.children(node, inner);
    },
    global_statement: (x, node, block) => {
      // Top-level statements are the body of one function.
      block.isLocal = true;
      x.children(node, block);
      block.isLocal = false;
    },
    [`block for_statement using_statement catch_clause switch_section switch_expression_arm lambda_expression
      anonymous_method_expression query_expression`]: is.scoped,
    identifier: is.name,
    generic_name: genericName,
    qualified_name: access('qualifier', 'name'),
    alias_qualified_name: (x, node, block, use) =>
      x.member(x.facts.import('.', node.start), x.take(bare(selectOne(node, 'name'))), node.start, block, use),
    member_access_expression: access('expression', 'name'),
    conditional_access_expression: (x, node, block, use) =>
      selectOne(node, 'member_binding_expression')
        ? access('condition', 'member_binding_expression/name')(x, node, block, use)
        : follow(x.visit(selectOne(node, 'condition'), block), ITEM),
    invocation_expression: (x, node, block, use) =>
      x.text(selectOne(node, 'function')) === 'nameof' ? FOREIGN : plainCall(x, node, block, use),
    object_creation_expression: creation,
    implicit_object_creation_expression: (x, node, block) => members.createInferred(x, node, UNKNOWN, block),
    attribute,
    array_creation_expression: is.ofType('type'),
    element_access_expression: is.valueOf('expression', ITEM),
    await_expression: is.valueOf('*', ITEM),
    cast_expression: is.ofType('type'),
    as_expression: is.ofType('right'),
    'parenthesized_expression postfix_unary_expression': is.valueOf('*'),
    assignment_expression: is.valueOf('left'),
    conditional_expression: is.valueOf('consequence|alternative'),
    'argument attribute_argument tuple_element': is.ignores('name'),
    anonymous_object_creation_expression: is.ignores(({ children }) =>
      children.filter((_, i) => children[i + 1]?.type === '='),
    ),
    subpattern: (x, node, block) => {
      const key = selectOne(node, 'identifier');
      if (key) x.member(UNKNOWN, x.take(key), key.start, block, { kind: 'read' });
    },
    'preproc_if preproc_elif': is.ignores('condition'),
    'labeled_statement goto_statement': is.ignores('identifier'),
    'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression': () =>
      `${FILE_SCOPE}.String.${INSTANCE}`,
  },
  types: {
    identifier: (x, node, block, use) =>
      x.text(node) === 'dynamic' ? UNKNOWN : members.namedType(x, x.text(node), node.start, block, use),
    implicit_type: () => UNKNOWN,
    predefined_type: (x, node) => (x.text(node) === 'string' ? `${FILE_SCOPE}.String.${INSTANCE}` : FOREIGN),
    'nullable_type ref_type scoped_type pointer_type': is.ofType('type'),
    primary_constructor_base_type: is.construct('type'),
    array_type: is.collectionType('type'),
    generic_name: is.genericType({
      name: 'identifier',
      arguments: 'type_argument_list/*',
      // Awaiting a task takes its item.
      sequences: words(`Collection HashSet IAsyncEnumerable ICollection IEnumerable IList IQueryable IReadOnlyCollection
        IReadOnlyList ISet ImmutableArray ImmutableList List Queue ReadOnlySpan Span Stack Task ValueTask`),
      mappings: words('ConcurrentDictionary Dictionary IDictionary IReadOnlyDictionary SortedDictionary'),
    }),
  },
  tokens: {
    isImport: ({ type }) => type === 'using_directive',
    isContainer: ({ type }) => /^(namespace_declaration|declaration_list|preproc_(if|elif|else))$/.test(type),
    verbatim: words('string_literal verbatim_string_literal raw_string_literal character_literal string_content'),
    groups: ['parenthesized_expression'],
    spell: ({ type }, parent) =>
      /^preproc_(end)?region$/.test(type) || (type === ',' && parent.type === 'enum_member_declaration_list')
        ? ''
        : undefined,
  },
};

export const loadParser = () => parserFor(grammar);

import { collectionOf, follow, FOREIGN, INSTANCE, ITEM, UNKNOWN } from '../chain.js';
import { defineVariables, typeParameter } from '../toolkit/definitions.js';
import * as is from '../toolkit/expressions.js';
import type { Rule } from '../toolkit/extractor.js';
import { type Grammar, parserFor } from '../toolkit/parser.js';
import { select, selectOne, words } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import * as declares from './declarations.js';
import { importSpec, isPrivate, packageClause } from './packages.js';

const BASIC_TYPES = new Set(
  words('bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64'),
);

const plainCall = is.call({ callee: 'function', arguments: 'arguments/*' });

const call: Rule = (x, node, block, use) => {
  const callee = x.text(selectOne(node, 'function'));
  const first = selectOne(node, 'arguments/*');
  if (callee === 'append') return x.visit(first, block);
  if (callee === 'make' || callee === 'new') return x.type(first, block);
  return plainCall(x, node, block, use);
};

/** `f[T](x)` and `handlers[i](x)` read alike, so both count as calls of what is indexed. */
const index: Rule = (x, node, block, use) => {
  const operand = x.visit(selectOne(node, 'operand'), block, use.kind === 'call' ? use : undefined);
  return use.kind === 'call' ? UNKNOWN : follow(operand, ITEM);
};

/** The grammar takes `f[T](x)` with one argument for a conversion. */
const conversion: Rule = (x, node, block) => {
  const instance = x.type(selectOne(node, 'type'), block, { kind: 'call' });
  return instance.endsWith(INSTANCE) ? `${instance.slice(0, -INSTANCE.length)}()` : instance;
};

const unary: Rule = (x, node, block, use) => {
  const operand = x.visit(selectOne(node, 'operand'), block, use);
  return node.children[0]?.type === '<-' ? follow(operand, ITEM) : operand;
};

const cgoImports = new WeakMap<SyntaxNode, SyntaxNode | undefined>();

/** The comments above `import "C"` are C code. */
function isCgoPreamble(comment: SyntaxNode, parent: SyntaxNode, source: string): boolean {
  if (!cgoImports.has(parent)) {
    cgoImports.set(
      parent,
      select(parent, 'import_declaration|import_spec').findLast(({ start, end }) =>
        source.slice(start, end).includes('"C"'),
      ),
    );
  }
  return comment.end <= (cgoImports.get(parent)?.start ?? -1);
}

const grammar: Grammar = {
  wasm: 'go',
  restart: /^(?:func|type|var|const) /gm,
  isPrivate,
  rules: {
    package_clause: packageClause,
    import_spec: importSpec,
    'function_declaration method_elem': declares.functionDeclaration,
    method_declaration: declares.methodDeclaration,
    'type_spec type_alias': declares.typeSpec,
    field_declaration: declares.fieldDeclaration,
    type_parameter_declaration: typeParameter({ names: 'name', bounds: 'type/*' }),
    'var_spec const_spec': defineVariables({ names: 'name', type: 'type', values: 'value/*' }),
    short_var_declaration: defineVariables({ names: 'left/*', values: 'right/*' }),
    receive_statement: defineVariables({ names: 'left/identifier', values: 'right' }),
    parameter_declaration: defineVariables({ names: 'name', type: 'type' }),
    variadic_parameter_declaration: defineVariables({
      names: 'name',
      type: 'type',
      wrap: (item) => collectionOf(item, 'sequence'),
    }),
    range_clause: declares.rangeClause,
    type_switch_statement: declares.typeSwitch,
    [`block if_statement for_statement expression_switch_statement expression_case default_case communication_case`]:
      is.scoped,
    func_literal: is.functionType(declares.resultTypes),
    identifier: is.name,
    type_identifier: (x, node, block, use) => {
      const name = x.text(node);
      return BASIC_TYPES.has(name) ? FOREIGN : name === 'any' ? UNKNOWN : is.typeName(x, node, block, use);
    },
    package_identifier: is.name,
    selector_expression: is.member({ receiver: 'operand', name: 'field' }),
    qualified_type: is.member({ receiver: 'package', name: 'name' }),
    call_expression: call,
    composite_literal: declares.compositeLiteral,
    index_expression: index,
    type_conversion_expression: conversion,
    type_instantiation_expression: (x, node, block, use) => x.visit(select(node, 'type')[0], block, use),
    type_assertion_expression: is.ofType('type'),
    unary_expression: unary,
    slice_expression: is.valueOf('operand'),
    parenthesized_expression: is.valueOf('*'),
    'interpreted_string_literal raw_string_literal': is.literal,
  },
  types: {
    'pointer_type parenthesized_type': is.ofType('*'),
    generic_type: is.ofType('type'),
    type_elem: declares.typeElement,
    'slice_type array_type implicit_length_array_type': is.collectionType('element'),
    channel_type: is.collectionType('value'),
    map_type: is.collectionType('value', 'mapping'),
    function_type: is.functionType(declares.resultTypes),
    struct_type: declares.structType,
    interface_type: declares.interfaceType,
  },
  tokens: {
    isImport: ({ type }) => type === 'import_declaration',
    verbatim: ['interpreted_string_literal', 'raw_string_literal', 'rune_literal'],
    groups: ['parenthesized_expression'],
    // Build constraints, and what an example must print.
    directives: /^\/\/(go:|export |line |\s*\+build )|^\/[/*]\s*(unordered )?output:/i,
    spell(node, parent, source) {
      if (node.type === ';' && parent.type !== 'for_clause') return '';
      return node.type === 'comment' && isCgoPreamble(node, parent, source)
        ? source.slice(node.start, node.end)
        : undefined;
    },
  },
};

export const loadParser = () => parserFor(grammar);

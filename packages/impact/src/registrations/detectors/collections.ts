import { asCall, declaredName, enclosingFunction, FUNCTIONS, nameIn, stringIn, types } from '../../syntax/shapes.js';
import type { Node } from '../../syntax/source-file.js';
import type { DetectorPlugin, Member, MemberSet } from '../types.js';
import { memberAt } from './member.js';

const LITERALS = types(`ArrayExpression ObjectExpression TSUnionType list set tuple dictionary literal_value
  array_expression array_initializer initializer_expression initializer_list collection_expression
  array_creation_expression`);
/** Arguments and macro bodies, which are a collection only after one of `BUILDERS`. */
const ARGUMENTS = types('argument_list token_tree');
const BUILDERS = /(\b(List|Set|Stream|Arrays|Immutable\w+)\.(of|asList)|\bvec!)$/;
const ENTRIES = types('Property pair keyed_element array_element_initializer');
const HOLDERS = types(`VariableDeclarator PropertyDefinition TSTypeAliasDeclaration AssignmentExpression Property pair
  assignment keyword_argument var_spec short_var_declaration const_item static_item let_declaration variable_declarator
  assignment_expression init_declarator`);
const MAX_WRAPPERS = 4;

/** Lists, sets, maps and unions that have a name: allowlists, registries and, in JSON, manifest entries. */
export const collections: DetectorPlugin = {
  name: 'collections',
  detect: (file) =>
    file.find([...LITERALS, ...ARGUMENTS]).flatMap((node): MemberSet[] => {
      if (ARGUMENTS.has(node.type) && !BUILDERS.test(file.text.slice(Math.max(0, node.start - 40), node.start)))
        return [];
      const name = holderOf(node);
      if (name === undefined) return [];
      const isExports = name === '__all__' || name === 'exports';
      const members = node.children.flatMap((item) => memberOf(item, isExports) ?? []);
      if (members.length * 2 < node.children.length) return [];
      const isList = node.children.every((item) => stringIn(unwrap(item).text) !== undefined);
      const set = {
        kind: /\.jsonc?$/.test(file.path) ? 'manifest' : isExports ? 'barrel' : isList ? 'allowlist' : 'registry',
        name,
        line: node.line,
        members,
        isOpen: members.length < node.children.length,
        isLocal: enclosingFunction(node) !== undefined,
      };
      return [set];
    }),
};

/** The name of what holds a collection, seen through wrappers such as `new Set(…)` and `as const`. */
function holderOf(collection: Node): string | undefined {
  let inner = collection;
  for (const node of collection.ancestors.slice(0, MAX_WRAPPERS)) {
    if (node.type === 'ExportDefaultDeclaration') return 'default';
    if (HOLDERS.has(node.type)) {
      const [name, outer] = [declaredName(node), ENTRIES.has(node.type) && holderOf(node.parent as Node)];
      return outer && name ? `${outer}.${name}` : name;
    }
    const isOneOfSeveral = (asCall(node)?.arguments.length ?? 0) > 1 && !ARGUMENTS.has(collection.type);
    if (isOneOfSeveral || LITERALS.has(node.type) || FUNCTIONS.has(node.type) || inner.field === 'test') break;
    inner = node;
  }
  return undefined;
}

function unwrap(node: Node): Node {
  const isWrapper = /^(literal_element|array_element_initializer|TSLiteralType)$/.test(node.type);
  return isWrapper && node.children.length === 1 ? (node.children[0] as Node) : node;
}

function memberOf(item: Node, namesSymbols: boolean): Member | undefined {
  const node = unwrap(item);
  const string = stringIn(node.text);
  if (string !== undefined) return memberAt(item, string, namesSymbols ? [string] : []);
  const [first, last] = [node.children[0], node.children.at(-1)];
  if (ENTRIES.has(node.type)) {
    const key = stringIn(first?.text) ?? nameIn(first?.text);
    return key === undefined ? undefined : memberAt(item, key, [last && symbolOf(unwrap(last))]);
  }
  const symbol = symbolOf(node);
  const name = labelOf(node) ?? symbol;
  return name === undefined ? undefined : memberAt(item, name, [symbol, nameIn(last?.text)]);
}

function symbolOf(node: Node): string | undefined {
  return asCall(node)?.name ?? nameIn(node.text);
}

/** What a row of a table goes by: its `name` field, or the string that it starts with. */
function labelOf(row: Node): string | undefined {
  const cells = asCall(row)?.arguments ?? (row.child('body') ?? row).children;
  const named = cells.find((cell) => /^(name|id|key|command|path)$/i.test(declaredName(cell) ?? ''));
  return stringIn(named?.children.at(-1)?.text) ?? stringIn(cells[0]?.text);
}

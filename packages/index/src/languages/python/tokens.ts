import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import type { TokenRules } from '../toolkit/tokens.js';

const IMPORTS = new Set(['import_statement', 'import_from_statement', 'future_import_statement']);
const LAYOUT = new Set(['line_continuation', ';', ',', '(', ')', 'string_end']);

/** Indentation counts as the blocks it makes, and docstrings count as comments. */
export const tokens: TokenRules = {
  isImport,
  verbatim: ['string_content', 'format_specifier'],
  groups: ['parenthesized_expression'],
  spell(node, parent, source) {
    // `a[i,]` indexes by a tuple and `(a,) = b` unpacks one, and only the comma says so.
    if (
      node.type === ',' &&
      (parent.type === 'subscript' || (parent.type === 'tuple_pattern' && parent.children.length === 4))
    )
      return ',';
    // `f"{a = }"` prints its own spelling.
    if (node.type === '=' && parent.type === 'interpolation') return source.slice(parent.start, parent.end);
    if (LAYOUT.has(node.type) || isDocstring(node)) return '';
    if (node.type !== 'string_start') return undefined;
    return `"${source.slice(node.start, node.end).replaceAll(/['"]/g, '').toLowerCase()}`;
  },
};

/** Also an `if TYPE_CHECKING:` or `try:` whose blocks only import. */
function isImport(node: SyntaxNode): boolean {
  if (IMPORTS.has(node.type)) return true;
  if (node.type !== 'if_statement' && node.type !== 'try_statement') return false;
  return [node, ...node.children]
    .flatMap(({ children }) => children.filter(({ type }) => type === 'block'))
    .flatMap(({ children }) => children)
    .every((inner) => inner.type === 'comment' || inner.type === 'pass_statement' || isImport(inner));
}

function isDocstring({ type, children }: SyntaxNode): boolean {
  const [only] = children;
  if (type !== 'expression_statement' || children.length !== 1 || only?.type !== 'string') return false;
  return !only.children.some((part) => part.type === 'interpolation');
}

import { Lines } from '../../text/lines.js';
import type { Statement, Token } from '../facts.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';

const IMPORTS = new Set(['import_statement', 'import_from_statement', 'future_import_statement']);
const LAYOUT = new Set(['comment', 'line_continuation', ';', ',', '(', ')', 'string_end']);

/** Tokens are read off the tree, so indentation counts as the blocks it makes, and docstrings count as comments. */
export function statementsOf(root: SyntaxNode, source: string): Statement[] {
  const lines = new Lines(source);
  return root.children.flatMap((statement) => {
    const tokens: Token[] = [];
    collect(statement, source, tokens);
    return tokens.length === 0 ? [] : { isImport: isImport(statement), line: lines.lineAt(statement.start), tokens };
  });
}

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

function collect(node: SyntaxNode, source: string, tokens: Token[]): void {
  const { type, children, start } = node;
  if (LAYOUT.has(type) || isDocstring(node)) return;
  const add = (text: string) => tokens.push({ text, offset: start });
  if (type === 'string_start') {
    add(`"${source.slice(start, node.end).replaceAll(/['"]/g, '').toLowerCase()}`);
  } else if (children.length === 0 || type === 'string_content' || type === 'format_specifier') {
    add(source.slice(start, node.end).replaceAll('\r\n', '\n'));
  } else {
    const isGrouping = type === 'parenthesized_expression';
    // `a[i,]` indexes by a tuple, and only its comma says so.
    if (!isGrouping)
      add(type === 'subscript' && children.some((part) => part.type === ',') ? '<subscript,' : `<${type}`);
    for (const part of children) collect(part, source, tokens);
    if (!isGrouping) add('>');
  }
}

import { type Chain, FILE_SCOPE, follow, SUPER, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import type { Extractor, Rule, Use } from '../toolkit/extractor.js';
import { select, selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { FILE } from './resolver.js';

/** Classes have names apart from functions and constants. */
type Table = 'types' | 'values';
type Namespace = Record<Table, Map<string, string[]>> & { path: string[] };

const current = new WeakMap<Extractor, Namespace>();

const split = (name: string) => name.split(/[\\\s]+/).filter(Boolean);
const specifierOf = (path: string[]) => path.join('.') || '.';

function enter(x: Extractor, path: string[], offset: number): void {
  current.set(x, { path, types: new Map(), values: new Map() });
  x.enter(specifierOf(path), offset);
}

export function begin(x: Extractor, root: SyntaxNode): void {
  if (selectOne(root, 'namespace_definition')) x.facts.outline.opens.push(x.facts.import('.', 0));
  else enter(x, [], 0);
}

export const namespace: Rule = (x, node) => enter(x, split(x.take(selectOne(node, 'name'))), node.start);

function useOf(x: Extractor, path: string[], offset: number, block: Block, use: Use): Chain {
  return x.member(x.facts.import(specifierOf(path.slice(0, -1)), offset), path.at(-1) ?? '', offset, block, use);
}

export const useDeclaration: Rule = (x, node, block) => {
  const prefix = split(x.take(selectOne(node, 'namespace_name')));
  const hasKind = ({ children }: SyntaxNode) => children.some(({ type }) => type === 'function' || type === 'const');
  const clauses = [...select(node, 'namespace_use_clause'), ...select(node, 'body/namespace_use_clause')];
  const areValues = hasKind(node) || (prefix.length === 0 && clauses.some(hasKind));
  for (const clause of clauses) {
    x.take(clause);
    const path = [...prefix, ...split(x.text(selectOne(clause, '*')))];
    const alias = x.text(selectOne(clause, 'alias')) || (path.at(-1) ?? '');
    current.get(x)?.[areValues || hasKind(clause) ? 'values' : 'types'].set(alias, path);
    useOf(x, path, clause.start, block, { kind: 'import' });
  }
};

/** Reports the use of a name as written, by the rules for `use`, leading backslashes and the current namespace. */
export function resolve(x: Extractor, table: Table, written: string, offset: number, block: Block, use: Use): Chain {
  const own = block.type?.chain ?? UNKNOWN;
  if (written === 'parent') return follow(own, SUPER);
  if (written === 'self' || written === 'static') {
    if (use.kind === 'call') x.member(own, 'constructor', offset, block, use);
    return own;
  }
  const [first = '', ...rest] = split(written);
  if (written.startsWith('\\')) return useOf(x, [first, ...rest], offset, block, use);
  const here = current.get(x);
  const imported = first === 'namespace' ? here?.path : here?.[rest.length > 0 ? 'types' : table].get(first);
  // A function or constant that its namespace lacks is the global one.
  if (!imported && table === 'values' && rest.length === 0) return x.member(FILE_SCOPE, first, offset, block, use);
  return useOf(x, [...(imported ?? [...(here?.path ?? []), first]), ...rest], offset, block, use);
}

/** The path that a `require` spells out, from the file's folder if it starts there. */
function requiredPath(text: string): string | undefined {
  const [, folder = '', path] =
    /^\w+[\s(]*(?:(__DIR__|dirname\(\s*__(?:FILE|DIR)__\s*\))\s*\.\s*)?['"]([^'"$]+)['"][\s)]*$/.exec(text) ?? [];
  return path && (folder === '' ? '' : /dirname.*DIR/s.test(folder) ? '..' : '.') + path;
}

export const requirement: Rule = (x, node) => {
  const path = requiredPath(x.text(node));
  x.facts.import(path === undefined ? '' : FILE + path, node.start);
};

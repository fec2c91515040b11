import { sql } from 'drizzle-orm';
import type { CodeIndex } from '../code-index.js';
import { shortName, type SymbolFact } from '../languages/facts.js';
import { list } from '../store/bulk.js';
import { anyOf, passages, PASSAGES_PER_FILE } from '../store/search-tables.js';
import { isStopWord, partsOf, termsOf, wordsOf } from '../text/terms.js';
import { FactsReader } from './facts-reader.js';

export interface PassageHit {
  file: string;
  startLine: number;
  endLine: number;
  /** The position of the passage's symbol in `symbolsIn`, or -1. */
  symbol: number;
  /** BM25; higher is better. */
  score: number;
  /** The terms of the symbol's name, of the path and of the text, separated by spaces. */
  terms: { name: string; path: string; body: string };
}

export interface PassageQuery {
  terms: readonly string[];
  /** The root-relative paths to search. */
  files: readonly string[];
  limit: number;
  weights: { name: number; path: number; body: number };
}

/** The passages that best match any of `terms`, best first. */
export async function searchPassages(
  index: CodeIndex,
  { terms, files, limit, weights }: PassageQuery,
): Promise<PassageHit[]> {
  if (terms.length === 0 || files.length === 0) return [];
  const fileId = sql`${passages}.rowid / ${sql.raw(String(PASSAGES_PER_FILE))}`;
  const ids = files.flatMap((path) => index.file(path)?.id ?? []);
  const rows = await index.rowsByFile<[number, number, number, number, string, string, string]>(
    sql`${fileId}, start_line, end_line, symbol, score, name, path, body`,
    sql`FROM (SELECT rowid AS hit, -bm25(${passages}, ${weights.name}, ${weights.path}, ${weights.body}) AS score
              FROM ${passages} WHERE ${passages} MATCH ${anyOf(terms)} AND ${fileId} IN ${list(ids)}
              ORDER BY score DESC LIMIT ${limit})
        CROSS JOIN ${passages} ON ${passages}.rowid = hit`,
  );
  return rows
    .map(([file, startLine, endLine, symbol, score, name, path, body]) => ({
      file,
      startLine,
      endLine,
      symbol,
      score,
      terms: { name, path, body },
    }))
    .toSorted((a, b) => b.score - a.score || (a.file === b.file ? a.startLine - b.startLine : 0));
}

/** How many passages there are, and how many hold each term. */
export async function termFrequencies(
  index: CodeIndex,
  terms: readonly string[],
): Promise<{ total: number; byTerm: Map<string, number> }> {
  const rows = await index.read((db) =>
    db.values<[string | null, number]>(
      sql`SELECT NULL, count(*) FROM passages_docsize UNION ALL
          SELECT term, doc FROM passage_terms WHERE term IN (SELECT value FROM json_each(${JSON.stringify(terms)}))`,
    ),
  );
  return { total: rows[0]?.[1] ?? 0, byTerm: new Map(rows.slice(1).map((row) => [row[0] ?? '', row[1]])) };
}

/** The symbols of each of `paths` that a parser read. */
export async function symbolsIn(index: CodeIndex, paths: Iterable<string>): Promise<Map<string, SymbolFact[]>> {
  const modules = await FactsReader.of(index).modules([...new Set(paths)]);
  return new Map(modules.map(({ path, symbols }) => [path, symbols]));
}

/** The files that may define one of `names`. Case and containers are ignored. */
export async function filesDefining(index: CodeIndex, names: readonly string[]): Promise<string[]> {
  return names.length === 0 ? [] : FactsReader.of(index).filesWith('defines', names.map(shortName));
}

/** The files in which one passage has every word of `name`, however joined. Undefined when no such word is indexed. */
export async function filesContaining(index: CodeIndex, name: string): Promise<string[] | undefined> {
  const terms = wordsOf(name)
    .filter((word) => termsOf(word) !== '')
    .flatMap(partsOf)
    .filter((term) => term.length > 1 && !isStopWord(term));
  if (terms.length === 0) return undefined;
  const query = `body : (${terms.map((term) => anyOf([term])).join(' AND ')})`;
  const rows = await index.rowsByFile(
    sql`id`,
    sql`FROM (SELECT DISTINCT rowid / ${sql.raw(String(PASSAGES_PER_FILE))} AS id FROM ${passages} WHERE ${passages} MATCH ${query})`,
  );
  return rows.map(([path]) => path);
}

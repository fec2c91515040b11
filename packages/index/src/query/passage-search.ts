import { sql } from 'drizzle-orm';
import type { CodeIndex } from '../code-index.js';
import { files } from '../store/schema.js';
import { anyOf, passages, PASSAGES_PER_FILE } from '../store/search-tables.js';

export interface PassageHit {
  file: string;
  startLine: number;
  endLine: number;
  /** The position of the passage's symbol in `definitionsIn(file)`, or -1. */
  symbol: number;
  /** BM25; higher is better. */
  score: number;
  /** The terms of the symbol's name, of the path and of the text, separated by spaces. */
  terms: { name: string; path: string; body: string };
}

export interface PassageQuery {
  terms: readonly string[];
  /** A root-relative file or folder; `''` for all. */
  scope: string;
  limit: number;
  weights: { name: number; path: number; body: number };
}

/** The passages that best match any of `terms`, best first. */
export async function searchPassages(
  index: CodeIndex,
  { terms, scope, limit, weights }: PassageQuery,
): Promise<PassageHit[]> {
  if (terms.length === 0) return [];
  const fileId = sql`${passages}.rowid / ${sql.raw(String(PASSAGES_PER_FILE))}`;
  const inScope = sql`AND ${fileId} IN (SELECT id FROM ${files} WHERE path = ${scope} OR (path > ${`${scope}/`} AND path < ${`${scope}0`}))`;
  const rows = await index.rowsByFile<[number, number, number, number, string, string, string]>(
    sql`${fileId}, start_line, end_line, symbol, score, name, path, body`,
    sql`FROM (SELECT rowid AS hit, -bm25(${passages}, ${weights.name}, ${weights.path}, ${weights.body}) AS score
              FROM ${passages} WHERE ${passages} MATCH ${anyOf(terms)} ${scope === '' ? sql`` : inScope}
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

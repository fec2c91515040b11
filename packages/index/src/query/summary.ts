import { sql } from 'drizzle-orm';
import type { CodeIndex } from '../code-index.js';
import { files } from '../store/schema.js';
import { allGaps, type Gap } from './gaps.js';

export interface IndexSummary {
  files: number;
  /** Files read by this call, those of them that had to be parsed, and files dropped. */
  updated: number;
  parsed: number;
  removed: number;
  symbols: number;
  languages: { name: string; files: number; symbols: number }[];
  resolution_gaps: Gap[];
}

export async function summarizeIndex(index: CodeIndex): Promise<IndexSummary> {
  const rows = await index.rowsByFile<[string, number]>(
    sql`id, language, symbols`,
    sql`FROM ${files} WHERE language IS NOT NULL`,
  );
  const languages = index.languages.all
    .map(({ name }) => {
      const own = rows.filter(([, language]) => language === name);
      return { name, files: own.length, symbols: own.reduce((sum, [, , symbols]) => sum + symbols, 0) };
    })
    .filter((language) => language.files > 0);
  const { incomplete: _, ...counts } = index.status;
  const symbols = languages.reduce((sum, language) => sum + language.symbols, 0);
  return { ...counts, symbols, languages, resolution_gaps: await allGaps(index) };
}

import { compareText, isWithin } from '@tg/core';
import { sql } from 'drizzle-orm';
import { categoryOf } from '../categories.js';
import type { CodeIndex } from '../code-index.js';
import type { SymbolKind } from '../languages/facts.js';
import { files, imports } from '../store/schema.js';
import { FactsReader } from './facts-reader.js';

export interface RankedFile {
  file: string;
  /** How many source files import it. */
  importers: number;
}

export interface MappedFile extends RankedFile {
  /** Those outside functions: top-level before members, public before private, long before short. */
  symbols: { name: string; kind: SymbolKind; line: number }[];
  /** The files of the repository that it imports. */
  imports: string[];
}

/** The parsed files in scope. Source that defines something comes first, and then the most imported. */
export async function rankFiles(index: CodeIndex): Promise<RankedFile[]> {
  const parsed = await index.rowsByFile<[number]>(sql`id, symbols`, sql`FROM ${files} WHERE state = 'parsed'`);
  const edges = await index.rowsByFile<[string]>(
    sql`file_id, target`,
    sql`FROM (SELECT DISTINCT file_id, target FROM ${imports} WHERE target NOT LIKE '/%')`,
  );
  const importers = new Map<string, number>();
  for (const [file, target] of edges) {
    if (categoryOf(file) === 'source') importers.set(target, (importers.get(target) ?? 0) + 1);
  }
  return parsed
    .filter(([file]) => isWithin(index.repository.scope, file))
    .map(([file, symbols]) => ({
      file,
      symbols,
      isCore: symbols > 0 && categoryOf(file) === 'source',
      // Where a folder is the unit of import, each of its files is imported with it.
      importers: (importers.get(file) ?? 0) + (importers.get(file.replace(/[^/]*$/, '')) ?? 0),
    }))
    .toSorted(
      (a, b) =>
        Number(b.isCore) - Number(a.isCore) ||
        b.importers - a.importers ||
        b.symbols - a.symbols ||
        compareText(a.file, b.file),
    )
    .map((ranked) => ({ file: ranked.file, importers: ranked.importers }));
}

export async function mapFiles(index: CodeIndex, ranked: readonly RankedFile[]): Promise<MappedFile[]> {
  const modules = await FactsReader.of(index).modules(ranked.map(({ file }) => file));
  const importers = new Map(ranked.map((each) => [each.file, each.importers]));
  return modules.map(({ path, symbols, targets }) => ({
    file: path,
    importers: importers.get(path) ?? 0,
    symbols: symbols
      .filter(({ visibility }) => visibility !== 'local')
      .toSorted(
        (a, b) =>
          Number(a.parent !== undefined) - Number(b.parent !== undefined) ||
          Number(a.visibility === 'private') - Number(b.visibility === 'private') ||
          b.end - b.start - (a.end - a.start),
      )
      .map(({ name, kind, line }) => ({ name, kind, line })),
    imports: [...new Set(targets.filter((target) => !target.startsWith('/')))].toSorted(),
  }));
}

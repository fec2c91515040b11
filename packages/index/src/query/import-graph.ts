import { sql } from 'drizzle-orm';
import type { CodeIndex } from '../code-index.js';
import { list } from '../store/bulk.js';
import { files, imports } from '../store/schema.js';
import { DYNAMIC, UNRESOLVED } from '../store/targets.js';

/** `paths` and every file that loads one of them at run time, at any distance. */
export async function loadersOf(index: CodeIndex, paths: readonly string[]): Promise<Set<string>> {
  const rows = await index.rowsByFile(
    sql`${files.id}`,
    sql`FROM ${files} WHERE ${files.path} IN (
          WITH RECURSIVE reached(path) AS (
            SELECT value FROM ${list(paths)}
            UNION
            SELECT loader.path FROM reached
            JOIN ${imports} ON ${imports.target} = reached.path AND ${imports.kind} <> 'type'
            JOIN ${files} AS loader ON loader.id = ${imports.fileId})
          SELECT path FROM reached)`,
  );
  return new Set(rows.map(([path]) => path));
}

/** The files that could load anything: an import is computed or was not found, or they start other programs. */
export function opaqueLoaders(index: CodeIndex): Promise<Set<string>> {
  return loadersOf(index, [DYNAMIC, UNRESOLVED]);
}

/** Of `paths`, those that import no other file of the repository. */
export async function importingNothing(index: CodeIndex, paths: readonly string[]): Promise<string[]> {
  const rows = await index.rowsByFile(
    sql`${files.id}`,
    sql`FROM ${files} WHERE ${files.path} IN ${list(paths)} AND NOT EXISTS (
          SELECT 1 FROM ${imports} WHERE ${imports.fileId} = ${files.id} AND ${imports.kind} = 'value' AND ${imports.target} NOT LIKE '/%')`,
  );
  return rows.map(([path]) => path);
}

/** The files that `paths` import directly, types included. */
export async function importedBy(index: CodeIndex, paths: readonly string[]): Promise<Set<string>> {
  const rows = await index.rowsByFile<[string]>(
    sql`${files.id}, ${imports.target}`,
    sql`FROM ${files} JOIN ${imports} ON ${imports.fileId} = ${files.id} WHERE ${files.path} IN ${list(paths)} AND ${imports.target} NOT LIKE '/%'`,
  );
  return new Set(rows.map(([, target]) => target));
}

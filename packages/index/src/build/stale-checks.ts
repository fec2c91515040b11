import type { Database } from '@tg/core';
import { sql } from 'drizzle-orm';
import { list, selectRows } from '../store/bulk.js';
import { checked, files, imports } from '../store/schema.js';
import type { UpdatePlan } from './plan.js';

/**
 * A type checker's answer depends on the surface of all that its file imports, at any distance, and of the ambient
 * files. Call this before an update, and what it returns afterwards, with the files whose imports moved.
 */
export async function watchChecks(db: Database, plan: UpdatePlan): Promise<(redirected: string[]) => Promise<void>> {
  const [any] = await db.select({ name: checked.name }).from(checked).limit(1);
  if (!any) return async () => {};
  const touched = [...new Set([...plan.outdated, ...plan.missing].map(({ path }) => path))];
  const before = await surfaces(db, touched);

  return async (redirected) => {
    const after = await surfaces(db, touched);
    // A rewritten file's own imports may have moved too, which nothing compares.
    const changed = touched.filter(
      (path) => plan.movesImports || before.get(path)?.surface !== after.get(path)?.surface,
    );
    const dependents = await selectRows<[id: number, isAmbient: number]>(
      db,
      sql`id, is_ambient`,
      sql`FROM ${files} WHERE path IN (
            WITH RECURSIVE reached(path) AS (
              SELECT value FROM ${list([...changed, ...redirected])}
              UNION
              SELECT importer.path FROM reached
              JOIN ${imports} ON ${imports.target} = reached.path
              JOIN ${files} AS importer ON importer.id = ${imports.fileId})
            SELECT path FROM reached)`,
    );
    const reachesAll =
      changed.some((path) => before.get(path)?.isAmbient) || dependents.some(([, isAmbient]) => isAmbient);
    await db
      .delete(checked)
      .where(reachesAll ? undefined : sql`${checked.fileId} IN ${list(dependents.map(([id]) => id))}`);
  };
}

async function surfaces(db: Database, paths: string[]) {
  const rows = await selectRows<[string, string, number]>(
    db,
    sql`path, surface, is_ambient`,
    sql`FROM ${files} WHERE path IN ${list(paths)}`,
  );
  return new Map(rows.map(([path, surface, isAmbient]) => [path, { surface, isAmbient }]));
}

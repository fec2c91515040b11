import type { Database } from '@tg/core';
import { type SQL, sql, type SQLWrapper } from 'drizzle-orm';

// Each row that crosses between JavaScript and libSQL costs more than the work on it, so rows travel as one JSON text.

/** Inserts `rows`, each with one value for each of `columns`. */
export async function insertRows(db: Database, table: SQLWrapper, columns: string[], rows: unknown[][]): Promise<void> {
  if (rows.length === 0) return;
  const values = columns.map((_, i) => `value ->> ${i}`).join(', ');
  await db.run(
    sql`INSERT OR REPLACE INTO ${table} (${sql.raw(columns.join(', '))})
        SELECT ${sql.raw(values)} FROM json_each(${JSON.stringify(rows)})`,
  );
}

/** The rows of `SELECT columns source`, in no particular order. */
export async function selectRows<Row extends unknown[]>(db: Database, columns: SQL, source: SQL): Promise<Row[]> {
  const [result] = await db.values<[string]>(sql`SELECT json_group_array(json_array(${columns})) ${source}`);
  return JSON.parse(result?.[0] ?? '[]') as Row[];
}

/** A list for `IN`, of any length. */
export function list(values: readonly (string | number)[]): SQL {
  return sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
}

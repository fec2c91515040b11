import { extname } from 'node:path/posix';
import { type Database, type FileEntry, isRegularFile, type Snapshot } from '@tg/core';
import { sql } from 'drizzle-orm';
import type { Languages } from '../languages/registry.js';
import { selectRows } from '../store/bulk.js';
import { files, pendingResolution } from '../store/schema.js';

/** Raise it when passages, terms or facts change shape, so that every file is read again. */
const FORMAT = 1;

export interface IndexedFile {
  id: number;
  path: string;
  key: string;
}

/** How the index differs from the working tree. */
export interface UpdatePlan {
  current: IndexedFile[];
  /** Rows whose file has changed or is gone. */
  outdated: IndexedFile[];
  missing: { path: string; key: string; entry: FileEntry }[];
  /** True when imports of unchanged files may now lead elsewhere. */
  movesImports: boolean;
  nextId: number;
}

/** True when the scan stopped early, so that a file it lacks may still exist. */
export function wasCut({ incomplete }: Snapshot): boolean {
  return incomplete !== undefined && incomplete.incomplete_reason_class !== 'unreadable_path';
}

export async function planUpdate(db: Database, snapshot: Snapshot, languages: Languages): Promise<UpdatePlan> {
  const rows = await selectRows<[number, string, string]>(db, sql`id, path, key`, sql`FROM ${files}`);
  const pending = await db.select().from(pendingResolution);
  const unseen = new Map(rows.map(([id, path, key]) => [path, { id, path, key }]));
  const plan: UpdatePlan = {
    current: [],
    outdated: [],
    missing: [],
    movesImports: pending.length > 0,
    nextId: rows.reduce((max, [id]) => Math.max(max, id), 0) + 1,
  };
  for (const [path, entry] of snapshot.files) {
    const key = contentKey(path, entry, languages);
    const row = unseen.get(path);
    unseen.delete(path);
    if (row?.key === key) {
      plan.current.push(row);
      continue;
    }
    plan.missing.push({ path, key, entry });
    if (row) plan.outdated.push(row);
    plan.movesImports ||=
      !row || !isRegularFile(entry) || languages.all.some((language) => language.affectsResolution(path));
  }
  if (!wasCut(snapshot) && unseen.size > 0) {
    plan.outdated = [...plan.outdated, ...unseen.values()];
    plan.movesImports = true;
  }
  return plan;
}

function contentKey(path: string, entry: FileEntry, languages: Languages): string {
  const language = isRegularFile(entry) ? languages.forPath(path) : undefined;
  if (!language) return `${FORMAT}:${entry.kind}:${entry.hash}`;
  return `${FORMAT}:${language.name}${language.version}${path.includes('.d.') ? '.d' : ''}${extname(path)}:${entry.hash}`;
}

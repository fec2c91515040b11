import {
  blobId,
  entryOf,
  errorCode,
  type FileEntry,
  type IgnoreRules,
  readWorktreeFile,
  type Repository,
  type Store,
  type Tree,
} from '@tg/core';
import { eq, inArray } from 'drizzle-orm';
import { TicketError } from '../errors.js';
import { blobs, checkpoints } from '../store/schema.js';
import { isSaveable, type StoredManifest } from './save.js';

export interface Checkpoint extends Tree {
  id: string;
  createdAt: string;
  rules: IgnoreRules;
  permissions: ReadonlyMap<string, number>;
  unseen: readonly string[];
  only: readonly string[] | null;
}

export async function findCheckpoint(
  store: Store,
  repository: Repository,
  id: string,
): Promise<Checkpoint | undefined> {
  const [row] = await store.read((db) => db.select().from(checkpoints).where(eq(checkpoints.id, id)));
  if (!row) return undefined;
  const { files: rows, rules, unseen, only } = JSON.parse(row.manifest) as StoredManifest;
  const files = new Map(rows.map(([path, kind, hash, size]): [string, FileEntry] => [path, { kind, hash, size }]));
  const permissions = new Map(
    rows.flatMap(([path, , , , bits]): [string, number][] => (bits === null ? [] : [[path, bits]])),
  );

  async function read(paths: readonly string[]): Promise<Buffer[]> {
    if (paths.length === 0) return [];
    const hashes = paths.map((path) => entryOf(files, path).hash);
    const found = await store.read((db) => db.select().from(blobs).where(inArray(blobs.hash, hashes)));
    const contents = new Map(found.map(({ hash, content }) => [hash, content]));
    return paths.map((path) => {
      const entry = entryOf(files, path);
      const bytes = isSaveable(entry) ? contents.get(entry.hash) : fromWorktree(repository, path, entry);
      if (bytes && blobId(bytes, repository.objectFormat) === entry.hash) return bytes;
      const problem = isSaveable(entry)
        ? 'its copy is missing or damaged'
        : 'it was too large to save, and has changed';
      throw new TicketError('checkpoint_damaged', `Checkpoint ${id} cannot give ${path}: ${problem}.`);
    });
  }

  return { id, createdAt: row.createdAt, files, permissions, rules, unseen, only, read };
}

export async function requireCheckpoint(store: Store, repository: Repository, id: string): Promise<Checkpoint> {
  const checkpoint = await findCheckpoint(store, repository, id);
  if (checkpoint) return checkpoint;
  throw new TicketError('checkpoint_not_found', `This worktree has no checkpoint ${id}.`, {
    hint: '`tg checkpoint list` shows those it has.',
  });
}

function fromWorktree(repository: Repository, path: string, entry: FileEntry): Buffer | undefined {
  try {
    return readWorktreeFile(repository, path, entry);
  } catch (error) {
    if (errorCode(error) === 'file_changed') return undefined;
    throw error;
  }
}

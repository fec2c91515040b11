import {
  compareText,
  type Database,
  decodeSource,
  type Incompleteness,
  readOne,
  type Repository,
  type Snapshot,
  type Store,
  type WorkOptions,
} from '@tg/core';
import type { SQL } from 'drizzle-orm';
import { type IndexedFile, planUpdate } from './build/plan.js';
import type { Update } from './build/update.js';
import type { Languages } from './languages/registry.js';
import { selectRows } from './store/bulk.js';
import { Lines } from './text/lines.js';

export interface IndexStatus {
  files: number;
  updated: number;
  parsed: number;
  removed: number;
  incomplete: Incompleteness | undefined;
}

/** The index as it matches one snapshot of the working tree. */
export class CodeIndex {
  readonly repository: Repository;
  readonly snapshot: Snapshot;
  readonly languages: Languages;
  readonly status: IndexStatus;
  /** The limits that it was opened with, which also bound its queries. */
  readonly work: WorkOptions;
  readonly #store: Store;
  readonly #byId = new Map<number, IndexedFile>();
  readonly #byPath = new Map<string, IndexedFile>();
  readonly #lines = new Map<string, Lines>();

  constructor(
    repository: Repository,
    snapshot: Snapshot,
    languages: Languages,
    store: Store,
    { current, ...update }: Update,
    work: WorkOptions,
  ) {
    this.repository = repository;
    this.snapshot = snapshot;
    this.languages = languages;
    this.status = { ...update, files: current.length, incomplete: snapshot.incomplete ?? update.incomplete };
    this.work = work;
    this.#store = store;
    for (const file of current) {
      this.#byId.set(file.id, file);
      this.#byPath.set(file.path, file);
    }
  }

  /** @internal */
  file(pathOrId: string | number): IndexedFile | undefined {
    return typeof pathOrId === 'string' ? this.#byPath.get(pathOrId) : this.#byId.get(pathOrId);
  }

  /** @internal */
  read<T>(query: (db: Database) => PromiseLike<T>): Promise<T> {
    return this.#store.read(query);
  }

  /** @internal Stores what was derived from this snapshot, unless another process has moved the index on. */
  remember(change: (db: Database) => Promise<void>): Promise<void> {
    return this.#store.write(async (db) => {
      const { current, missing, movesImports } = await planUpdate(db, this.snapshot, this.languages);
      const isUnchanged =
        missing.length === 0 && !movesImports && current.every(({ id, path }) => this.file(path)?.id === id);
      if (isUnchanged) await change(db);
    });
  }

  /** @internal Rows that start with a file id, which becomes a path; ordered by it, and of current files only. */
  async rowsByFile<Rest extends unknown[]>(columns: SQL, source: SQL): Promise<[path: string, ...Rest][]> {
    const rows = await this.read((db) => selectRows<[number, ...Rest]>(db, columns, source));
    return rows
      .flatMap(([id, ...rest]): [string, ...Rest][] => {
        const file = this.#byId.get(id);
        return file ? [[file.path, ...rest]] : [];
      })
      .toSorted(([a], [b]) => compareText(a, b));
  }

  /** A file's text, as it was indexed. */
  async lines(path: string): Promise<Lines> {
    const lines = this.#lines.get(path) ?? new Lines(decodeSource(await readOne(this.snapshot, path)));
    this.#lines.set(path, lines);
    return lines;
  }
}

import { type SQL, sql } from 'drizzle-orm';
import type { CodeIndex } from '../code-index.js';
import type { Outline, Uses } from '../languages/facts.js';
import { list } from '../store/bulk.js';
import { facts, files, imports } from '../store/schema.js';
import { anyOf, names, nameToken } from '../store/search-tables.js';

export interface Module extends Outline {
  path: string;
  /** Where each import leads: a path, or a mark of `targets.ts`. */
  targets: string[];
}

const readers = new WeakMap<CodeIndex, FactsReader>();

/** Reads stored facts, each file's once. */
export class FactsReader {
  readonly #index: CodeIndex;
  readonly #modules = new Map<string, Module | undefined>();
  readonly #answers = new Map<string, Promise<string[]>>();

  private constructor(index: CodeIndex) {
    this.#index = index;
  }

  static of(index: CodeIndex): FactsReader {
    const reader = readers.get(index) ?? new FactsReader(index);
    readers.set(index, reader);
    return reader;
  }

  /** Undefined for a file that no parser read. */
  async module(path: string): Promise<Module | undefined> {
    if (!this.#modules.has(path)) await this.modules([path]);
    return this.#modules.get(path);
  }

  async modules(paths: readonly string[]): Promise<Module[]> {
    const wanted = paths.filter((path) => !this.#modules.has(path));
    const targets = sql`(SELECT json_group_array(target) FROM (SELECT target FROM ${imports} WHERE file_id = ${files.id} ORDER BY position))`;
    const rows = await this.#rows(wanted, sql`'[' || ${facts.outline} || ',' || ${targets} || ']'`);
    for (const path of wanted) this.#modules.set(path, undefined);
    for (const [path, [outline, found]] of rows as [string, [Outline, string[]]][]) {
      this.#modules.set(path, { ...outline, path, targets: found });
    }
    return paths.flatMap((path) => this.#modules.get(path) ?? []);
  }

  async uses(paths: readonly string[]): Promise<Map<string, Uses>> {
    return new Map((await this.#rows(paths, sql`${facts.uses}`)) as [string, Uses][]);
  }

  /** The files that define or mention any of `wanted`. Case is ignored, so these are only candidates. */
  filesWith(column: 'defines' | 'mentions', wanted: readonly string[]): Promise<string[]> {
    const query = `${column} : ${anyOf(wanted.map(nameToken))}`;
    return this.#paths(query, sql`rowid`, sql`FROM ${names} WHERE ${names} MATCH ${query}`);
  }

  /** The files that make up a namespace. */
  partsOf(namespace: string): Promise<string[]> {
    return this.#paths(namespace, sql`file_id`, sql`FROM ${imports} WHERE target = ${namespace} AND kind = 'part'`);
  }

  /** True when some file is part of the namespace, or of one inside it. */
  async hasNamespace(namespace: string): Promise<boolean> {
    const inside = sql`target >= ${namespace} AND target < ${`${namespace.slice(0, -1)}0`} AND kind = 'part'`;
    return (await this.#paths(`${namespace}*`, sql`file_id`, sql`FROM ${imports} WHERE ${inside}`)).length > 0;
  }

  async importersOf(path: string): Promise<string[]> {
    const rows = await this.#index.rowsByFile(sql`file_id`, sql`FROM ${imports} WHERE target = ${path}`);
    return [...new Set(rows.map(([importer]) => importer))];
  }

  async #paths(question: string, id: SQL, source: SQL): Promise<string[]> {
    const answer =
      this.#answers.get(question) ?? this.#index.rowsByFile(id, source).then((rows) => rows.map(([path]) => path));
    this.#answers.set(question, answer);
    return [...(await answer)];
  }

  async #rows(paths: readonly string[], json: SQL): Promise<[string, unknown][]> {
    const ids = paths.flatMap((path) => this.#index.file(path)?.id ?? []);
    if (ids.length === 0) return [];
    // Joined as text: the columns already hold JSON, which libSQL need not parse.
    const [row] = await this.#index.read((db) =>
      db.values<[string | null]>(
        sql`SELECT group_concat('[' || json_quote(${files.path}) || ',' || ${json} || ']')
            FROM ${files} JOIN ${facts} ON ${facts.key} = ${files.key} WHERE ${files.id} IN ${list(ids)}`,
      ),
    );
    return JSON.parse(`[${row?.[0] ?? ''}]`) as [string, unknown][];
  }
}

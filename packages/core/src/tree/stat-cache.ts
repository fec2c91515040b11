import { mkdirSync, readFileSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileAtomic } from '../files.js';

type Row = [path: string, size: number, mtime: number, ctime: number, inode: number, hash: string];

// File times can be as coarse as two seconds, so a younger file may change again unnoticed.
const SETTLED_MS = 2000;

/** Remembers file hashes by size, times and inode. Losing it only costs time. */
export class StatCache {
  readonly #file: string;
  readonly #known: Map<string, Row>;
  readonly #seen: Row[] = [];
  readonly #settledBefore = Date.now() - SETTLED_MS;
  #learned = false;

  constructor(file: string) {
    this.#file = file;
    this.#known = load(file);
  }

  hash(path: string, { size, mtimeMs, ctimeMs, ino }: Stats, compute: () => string): string {
    const row = this.#known.get(path);
    if (row && row[1] === size && row[2] === mtimeMs && row[3] === ctimeMs && row[4] === ino) {
      this.#seen.push(row);
      return row[5];
    }
    const hash = compute();
    if (ctimeMs < this.#settledBefore) {
      this.#seen.push([path, size, mtimeMs, ctimeMs, ino, hash]);
      this.#learned = true;
    }
    return hash;
  }

  save(): void {
    if (!this.#learned) return;
    try {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      writeFileAtomic(this.#file, JSON.stringify(this.#seen));
    } catch {
      // The snapshot is right without it, and the stores report unwritable state.
    }
  }
}

function load(file: string): Map<string, Row> {
  const known = new Map<string, Row>();
  try {
    for (const row of JSON.parse(readFileSync(file, 'utf8')) as Row[]) known.set(row[0], row);
  } catch {
    // Absent or damaged: every file is hashed again.
  }
  return known;
}

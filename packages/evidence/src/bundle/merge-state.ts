import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type FileEntry,
  isBinary,
  isRegularFile,
  isSameEntry,
  readOne,
  type Repository,
  runGit,
  type Tree,
} from '@tg/core';
import { differingPaths } from './packed-files.js';

export const MERGE_STATES = ['EXACT_TREE', 'CONTAINS', 'ABSENT', 'UNKNOWN'] as const;
export type MergeState = (typeof MERGE_STATES)[number];
type FileState = Exclude<MergeState, 'EXACT_TREE'>;

export interface MergeSides<Side = Tree> {
  base: Side;
  head: Side;
  merged: Side;
}

export interface MergeComparison {
  state: MergeState;
  /** Each file that the edit changed; none for an exact tree. */
  files: { file: string; state: FileState }[];
}

const MAX_MERGED_BYTES = 32 * 2 ** 20;
// git merge-file exits with its number of conflicts.
const CONFLICTS = Array.from({ length: 127 }, (_, at) => at + 1);

/** Whether `merged` holds the edit from `base` to `head`. It goes by content, so history may have been rewritten. */
export async function compareMerged(repository: Repository, trees: MergeSides): Promise<MergeComparison> {
  if (differingPaths(trees.head, trees.merged).length === 0) return { state: 'EXACT_TREE', files: [] };
  const files: MergeComparison['files'] = [];
  for (const file of differingPaths(trees.base, trees.head)) {
    files.push({ file, state: await compareFile(repository, trees, file) });
  }
  return { state: files.length === 0 ? 'UNKNOWN' : weakest(files.map(({ state }) => state)), files };
}

function weakest(states: readonly FileState[]): FileState {
  return states.includes('ABSENT') ? 'ABSENT' : states.includes('UNKNOWN') ? 'UNKNOWN' : 'CONTAINS';
}

async function compareFile(repository: Repository, trees: MergeSides, path: string): Promise<FileState> {
  const [base, head, merged] = [trees.base, trees.head, trees.merged].map(({ files }) => files.get(path));
  if (isSameEntry(merged, head)) return 'CONTAINS';
  if (isSameEntry(merged, base) || !head) return 'ABSENT';
  // Without a common version there is no merge to try, and a file that is gone may have been moved.
  if (!base || !merged) return 'UNKNOWN';
  const compare = (part: keyof FileEntry): FileState => {
    if (head[part] === base[part] || head[part] === merged[part]) return 'CONTAINS';
    return merged[part] === base[part] ? 'ABSENT' : 'UNKNOWN';
  };
  const isMergeable = [base, head, merged].every((entry) => isRegularFile(entry) && entry.size <= MAX_MERGED_BYTES);
  // A link is not the file that it replaced, whatever its target spells.
  if (!isMergeable && head.kind !== merged.kind) return 'UNKNOWN';
  const content = compare('hash');
  return weakest([
    compare('kind'),
    content === 'UNKNOWN' && isMergeable ? await mergeAgain(repository, trees, path) : content,
  ]);
}

/** Applying the edit once more changes nothing exactly when it is already there. */
async function mergeAgain(repository: Repository, trees: MergeSides, path: string): Promise<FileState> {
  const versions = await Promise.all([trees.merged, trees.base, trees.head].map((tree) => readOne(tree, path)));
  if (versions.some(isBinary)) return 'UNKNOWN';
  const folder = mkdtempSync(join(tmpdir(), 'tg-merge-'));
  try {
    const files = versions.map((bytes, at) => {
      writeFileSync(join(folder, String(at)), bytes);
      return join(folder, String(at));
    });
    const { exitCode, stdout } = await runGit(repository, ['merge-file', '-p', ...files], { allowExit: CONFLICTS });
    if (exitCode !== 0) return 'UNKNOWN';
    return stdout.equals(versions[0] as Buffer) ? 'CONTAINS' : 'ABSENT';
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

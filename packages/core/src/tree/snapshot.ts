import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findCommit } from '../git/history.js';
import { gitRecords } from '../git/run.js';
import { discoverRepository, type Repository } from '../repository.js';
import { DEFAULT_MAX_FILES, incomplete, type Incompleteness, isOutOfTime, type WorkOptions } from '../work.js';
import { blobId, hashFile, readWorktreeFile } from './content.js';
import { IgnoreMatcher, type IgnoreRules, readPersonalRules } from './ignore-rules.js';
import { StatCache } from './stat-cache.js';
import { entryOf, type FileEntry, type Tree } from './tree.js';
import { isUnreadable, walk, type Walk } from './walk.js';

export interface SnapshotOptions extends WorkOptions {
  /** Rules frozen earlier, used in place of those on disk, so that a new rule hides nothing. */
  rules?: IgnoreRules;
  /** Paths to include whatever the rules say, beside those that git tracks. */
  alwaysInclude?: Iterable<string>;
  /** False hashes every file, trusting nothing stored. */
  useStatCache?: boolean;
}

/** The working tree as tg walked and hashed it. Git's index can add paths to it, but never hide one. */
export interface Snapshot extends Tree {
  rules: IgnoreRules;
  /** The topmost paths left out, each with whose rule did so. */
  ignored: ReadonlyMap<string, 'shared' | 'personal' | 'tg'>;
  /** The paths in git's index. */
  indexed: readonly string[];
  /** Each regular file's permission bits. */
  permissions: ReadonlyMap<string, number>;
  incomplete: Incompleteness | undefined;
}

export async function takeSnapshot(repository: Repository, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { rules, alwaysInclude = [], useStatCache = true } = options;
  const fromGit = Promise.all([
    repository.git ? gitRecords(repository, ['ls-files', '-z']) : [],
    rules ?? readPersonalRules(repository).then((personal) => ({ shared: [], personal })),
  ]);
  const cache = useStatCache ? new StatCache(join(repository.stateDir, 'stat-cache.json')) : undefined;
  const [indexed, startingRules] = await fromGit;

  const matcher = new IgnoreMatcher(startingRules);
  const tracked = new Set([...indexed, ...alwaysInclude]);
  const found = walk(repository, { ...options, matcher, tracked, learnRules: !rules });
  const { files, permissions } = hashPaths(repository, found, cache, options);
  cache?.save();
  for (const path of found.nested) files.set(path, await nestedEntry(repository, path));

  return {
    files,
    permissions,
    indexed,
    rules: matcher.rules,
    ignored: found.ignored,
    incomplete: describeGap(found, options),
    read: async (paths) => paths.map((path) => readWorktreeFile(repository, path, entryOf(files, path))),
  };
}

function hashPaths(
  { root, objectFormat }: Repository,
  found: Walk,
  cache: StatCache | undefined,
  options: WorkOptions,
) {
  const files = new Map<string, FileEntry>();
  const permissions = new Map<string, number>();
  const total = found.paths.length;
  for (const path of found.paths) {
    if (files.size % 64 === 0) {
      options.onProgress?.({ stage: 'Scanning', done: files.size, total });
      if (isOutOfTime(options)) {
        found.stoppedBy ??= 'deadline';
        break;
      }
    }
    const file = `${root}/${path}`;
    try {
      const stats = lstatSync(file);
      const { size, mode } = stats;
      if (stats.isSymbolicLink()) {
        files.set(path, { kind: 'symlink', hash: blobId(readlinkSync(file, 'buffer'), objectFormat), size });
      } else if (stats.isFile()) {
        const compute = () => hashFile(file, objectFormat);
        const hash = cache ? cache.hash(path, stats, compute) : compute();
        files.set(path, { kind: mode & 0o100 ? 'executable' : 'file', hash, size });
        permissions.set(path, mode & 0o777);
      }
    } catch (error) {
      if (isUnreadable(error, path)) found.unreadable.push(path);
    }
  }
  return { files, permissions };
}

async function nestedEntry({ root, env }: Repository, path: string): Promise<FileEntry> {
  let hash = '';
  try {
    hash = (await findCommit(discoverRepository(join(root, path), env), 'HEAD')) ?? '';
  } catch {
    // A broken nested repository has no commit, and still must not stop a scan of this one.
  }
  return { kind: 'submodule', hash, size: 0 };
}

function describeGap({ stoppedBy, unreadable }: Walk, { maxFiles = DEFAULT_MAX_FILES }: WorkOptions) {
  if (stoppedBy === 'deadline') return incomplete(stoppedBy, 'The deadline passed before every file was read.');
  if (stoppedBy === 'scan_limit') return incomplete(stoppedBy, `The repository has more than ${maxFiles} files.`);
  if (unreadable.length === 0) return undefined;
  const more = unreadable.length > 5 ? ` and ${unreadable.length - 5} more` : '';
  return incomplete('unreadable_path', `Could not read ${unreadable.slice(0, 5).join(', ')}${more}.`);
}

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ancestorsOf, type Repository, type Tree, writeTree, submodulesOf } from '@tg/core';
import { Linker } from './linker.js';
import { PRIVATE_COPY } from './report.js';
import type { LaunchContext } from './types.js';

export interface StageOptions {
  repository: Repository;
  /** The snapshot's topmost ignored paths. */
  ignored: Iterable<string>;
}

export interface StagedTree {
  directory: string;
  /** Removes the copy. Never follows a link. */
  dispose(): void;
}

/** Writes a tree to a temporary folder, where it runs its own source with the checkout's dependencies. */
export async function stageTree(tree: Tree, options: StageOptions): Promise<StagedTree> {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'tg-stage-')));
  // The copy keeps the checkout's name, which runners use to name a project.
  const directory = join(parent, basename(options.repository.root) || 'root');
  const dispose = () => rmSync(parent, { recursive: true, force: true, maxRetries: 3 });
  try {
    await fillCopy(directory, tree, options);
    return { directory, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

/**
 * Copies the tree under test into a run's scratch space, for a runner that builds beside the source. `isOutput` names
 * what it must make anew. Returns the copy's root.
 */
export async function privateCopy(
  { repository, scratch, tree }: LaunchContext,
  isOutput: (path: string) => boolean = () => false,
): Promise<string> {
  const whole = await tree();
  const directory = join(scratch, PRIVATE_COPY);
  await fillCopy(
    directory,
    { files: new Map([...whole.files].filter(([path]) => !isOutput(path))), read: (paths) => whole.read(paths) },
    { repository, ignored: [] },
  );
  return directory;
}

async function fillCopy(directory: string, tree: Tree, { repository, ignored }: StageOptions): Promise<void> {
  mkdirSync(directory);
  await writeTree(tree, directory);
  const linker = new Linker(repository.root, directory);
  for (const path of [...submodulesOf(tree), ...ignored]) {
    // Below one of the tree's links, a new entry would land wherever that points.
    if (!ancestorsOf(path).some((folder) => tree.files.has(folder))) linker.share(path);
  }
}

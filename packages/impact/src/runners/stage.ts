import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ancestorsOf, type Repository, type Tree, writeTree } from '@tg/core';
import { Linker } from './linker.js';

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
export async function stageTree(tree: Tree, { repository, ignored }: StageOptions): Promise<StagedTree> {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'tg-stage-')));
  // The copy keeps the checkout's name, which runners use to name a project.
  const directory = join(parent, basename(repository.root) || 'root');
  const dispose = () => rmSync(parent, { recursive: true, force: true, maxRetries: 3 });
  try {
    mkdirSync(directory);
    await writeTree(tree, directory);
    const submodules = [...tree.files].filter(([, { kind }]) => kind === 'submodule').map(([path]) => path);
    const linker = new Linker(repository.root, directory);
    for (const path of [...submodules, ...ignored]) {
      // Below one of the tree's links, a new entry would land wherever that points.
      if (!ancestorsOf(path).some((folder) => tree.files.has(folder))) linker.share(path);
    }
    return { directory, dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}

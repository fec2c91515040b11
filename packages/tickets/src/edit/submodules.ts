import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  diffTrees,
  discoverRepository,
  type Repository,
  takeSnapshot,
  type Tree,
  type WorkOptions,
  entryOf,
  submodulesOf,
} from '@tg/core';
import { baseAt } from './base.js';
import { withoutTickets } from './documents.js';

/** The submodules whose files differ from their own commit, so that the tree does not say what was tested. */
export async function dirtySubmodules(repository: Repository, tree: Tree, options: WorkOptions): Promise<string[]> {
  const dirty: string[] = [];
  for (const path of submodulesOf(tree)) {
    const { hash } = entryOf(tree.files, path);
    if (await isDirty(join(repository.root, path), hash, repository, options)) dirty.push(path);
  }
  return dirty;
}

async function isDirty(folder: string, commit: string, { env }: Repository, options: WorkOptions): Promise<boolean> {
  if (!existsSync(join(folder, '.git'))) return existsSync(folder) && readdirSync(folder).length > 0;
  if (commit === '') return true;
  const nested = discoverRepository(folder, env);
  const base = await baseAt(nested, commit);
  const rules = { ...base.rules, personal: '' };
  const snapshot = await takeSnapshot(nested, {
    ...options,
    rules,
    alwaysInclude: base.files.keys(),
    useStatCache: false,
  });
  const changes = await diffTrees(base, await withoutTickets(snapshot));
  return (
    snapshot.incomplete !== undefined ||
    changes.length > 0 ||
    (await dirtySubmodules(nested, snapshot, options)).length > 0
  );
}

import { lstatSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ancestorsOf } from '@tg/core';
import { layoutRefusal } from './layout.js';
import { enclosing, type Mount } from './plan.js';

/** Readies the staged copy for what is mounted on it. bwrap would follow a link that the tree put there. */
export function clearMountPoints(mounts: readonly Mount[]): void {
  for (const mount of mounts) {
    const others = mounts.filter((other) => other !== mount);
    const holder = enclosing(others, mount.target);
    if (holder?.kind === 'tree') clearMountPoint(mount, holder);
  }
}

function clearMountPoint({ kind, source, target }: Mount, tree: Mount): void {
  const path = relative(tree.target, target);
  for (const folder of ancestorsOf(path).toReversed()) {
    const stats = lstatSync(join(tree.source, folder), { throwIfNoEntry: false });
    if (!stats) mkdirSync(join(tree.source, folder));
    else if (!stats.isDirectory()) throw layoutRefusal(target, `${folder} is a link or a file in the tree under test`);
  }
  const point = join(tree.source, path);
  const isUsable =
    kind !== 'link' && statSync(source).isDirectory() && lstatSync(point, { throwIfNoEntry: false })?.isDirectory();
  // The mount hides whatever is here in any case.
  if (!isUsable) rmSync(point, { recursive: true, force: true });
}

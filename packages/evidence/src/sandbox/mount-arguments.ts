import { readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { layoutRefusal, realPath, type SandboxLayout } from './layout.js';
import type { Mount } from './plan.js';

const FLAGS = { tree: '--bind', writable: '--bind', readOnly: '--ro-bind', link: '--symlink' } as const;
// Vite writes its bundled configuration here even for a plain run.
const NODE_CACHES = ['.cache', '.tmp', '.vite', '.vite-temp'];

export function mountArguments(mounts: readonly Mount[], layout: SandboxLayout): string[] {
  const scratch = scratchByFolder(layout);
  for (const folder of scratch.keys()) {
    if (!mounts.some(({ kind, target }) => kind === 'readOnly' && target === folder)) {
      throw layoutRefusal(`scratch space in ${folder}`, 'that folder is not one of the read-only mounts');
    }
  }
  return [
    ...mounts.flatMap(({ kind, source, target }) => {
      const names = scratch.get(target);
      return names ? withScratch(target, names) : [FLAGS[kind], source, target];
    }),
    ...[...scratch.keys()].flatMap((folder) => ['--remount-ro', folder]),
  ];
}

function scratchByFolder({ readOnly = [], scratch }: SandboxLayout): Map<string, Set<string>> {
  const nodeModules = readOnly.filter((path) => basename(path) === 'node_modules');
  const byFolder = new Map<string, Set<string>>();
  for (const path of scratch ?? nodeModules.flatMap((folder) => NODE_CACHES.map((name) => join(folder, name)))) {
    const folder = realPath(dirname(path));
    byFolder.set(folder, (byFolder.get(folder) ?? new Set<string>()).add(basename(path)));
  }
  return byFolder;
}

/**
 * A read-only mount has no room for a new mount point, so the folder is rebuilt entry by entry.
 * An overlay would need bubblewrap 0.11, and would let the command change its dependencies.
 */
function withScratch(folder: string, names: ReadonlySet<string>): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !names.has(name));
  return [
    ['--tmpfs', folder],
    ...entries.map((entry) => {
      const path = join(folder, entry.name);
      // Binding a link would mount whatever it leads to.
      return entry.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path];
    }),
    ...[...names].map((name) => ['--tmpfs', join(folder, name)]),
  ].flat();
}

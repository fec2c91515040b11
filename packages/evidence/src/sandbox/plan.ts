import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { contains, layoutRefusal, realPath, type SandboxLayout } from './layout.js';
import { systemPaths } from './system.js';

export interface Mount {
  kind: 'tree' | 'readOnly' | 'writable' | 'link';
  /** A real path on the host; for a link, where it leads. */
  source: string;
  target: string;
}

/** The mounts of a layout, outermost first. A path that is a link stays one, and what it leads to is mounted. */
export function planMounts({ tree, readOnly = [], writable = [] }: SandboxLayout): Mount[] {
  const mountAt = absolute(tree.mountAt);
  if (realPath(mountAt) !== mountAt) throw layoutRefusal(mountAt, 'the tree needs a path without links');
  const wanted = [
    ...[...systemPaths(), ...readOnly].map((path) => hostMount('readOnly', path)),
    ...writable.map((path) => hostMount('writable', path)),
  ];
  const direct = wanted.filter(({ source, target }) => source === target);
  const linked = wanted.filter(({ source, target }) => source !== target);
  const mounts: Mount[] = [{ ...hostMount('tree', tree.source), target: mountAt }];

  for (const mount of direct) add(mounts, mount);
  for (const { kind, source, target } of linked) {
    const holder = enclosing(mounts, source);
    // The checkout's own files would cover those under test.
    if (holder?.kind === 'tree') throw layoutRefusal(target, 'it is a link into the checkout');
    add(mounts, { kind, source, target: source });
  }
  for (const { source, target } of outermostFirst(linked)) {
    const holder = enclosing(mounts, target);
    // Within another mount from the host, the link is there already.
    if (!holder || holder.kind === 'tree') add(mounts, { kind: 'link', source, target });
  }
  return outermostFirst(mounts);
}

/** The innermost mount that holds `path`. */
export function enclosing(mounts: readonly Mount[], path: string): Mount | undefined {
  return outermostFirst(mounts.filter(({ target }) => contains(target, path))).at(-1);
}

function outermostFirst(mounts: readonly Mount[]): Mount[] {
  return mounts.toSorted((a, b) => a.target.length - b.target.length);
}

function add(mounts: Mount[], mount: Mount): void {
  const other = mounts.find(({ target }) => target === mount.target);
  if (!other) mounts.push(mount);
  else if (other.kind !== mount.kind) throw layoutRefusal(mount.target, `it is both ${other.kind} and ${mount.kind}`);
}

function hostMount(kind: Mount['kind'], path: string): Mount {
  const target = absolute(path);
  if (!existsSync(target)) throw layoutRefusal(path, 'it does not exist or cannot be reached');
  return { kind, source: realPath(target), target };
}

function absolute(path: string): string {
  if (!isAbsolute(path)) throw layoutRefusal(path, 'the path is not absolute');
  return resolve(path);
}

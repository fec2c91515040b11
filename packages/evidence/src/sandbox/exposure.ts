import { existsSync, statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join, relative } from 'node:path';
import type { Environment } from '@tg/core';
import { contains, layoutRefusal, realPath, type SandboxLayout } from './layout.js';
import { type Mount, planMounts } from './plan.js';

// A read-only mount still gives away files and Unix sockets.
const NEVER_WHOLE = ['/dev', '/dev/shm', '/etc', '/run/user', '/tmp', '/var/tmp'];
const NEVER_ANY_PART = ['/proc', '/sys'];

/** Refuses mounts that would show the home folder, or the host's processes and sockets. */
export function refuseBroadMounts(mounts: readonly Mount[], env: Environment): void {
  const homes = [env['HOME'], homedir(), accountHome()].flatMap((home) => (home ? [realPath(home)] : []));
  for (const { source, target } of mounts) {
    const holds = (folder: string) => contains(source, folder) || contains(target, folder);
    const home = homes.find(holds);
    if (home !== undefined) throw layoutRefusal(target, `it holds the home folder ${home}`);
    const shared = NEVER_WHOLE.find(holds) ?? NEVER_ANY_PART.find((folder) => contains(folder, source));
    if (shared !== undefined) throw layoutRefusal(target, `it would show the host's ${shared}`);
  }
}

function accountHome(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    // Containers often run under a user id that has no account.
    return undefined;
  }
}

/** Those of `layout.secrets` that a command in this layout could read. */
export function reachableSecrets(layout: SandboxLayout): string[] {
  const mounts = planMounts(layout);
  const { source, mountAt } = layout.tree;
  return (layout.secrets ?? []).filter((secret) => {
    if (!existsSync(secret)) return false;
    const file = realPath(secret);
    const stats = statSync(file);
    const isMounted = mounts.some((mount) => contains(mount.source, file));
    const isCopied = contains(realPath(mountAt), file) && existsSync(join(source, relative(mountAt, file)));
    // There is no telling where a hard link's other names are.
    return isMounted || isCopied || (stats.isFile() && stats.nlink > 1);
  });
}

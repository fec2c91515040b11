import { join } from 'node:path/posix';
import { type Manifest, parentOf } from '@tg/core';
import type { ImportResolver } from '../plugin.js';
import { declaredNamespaces } from '../toolkit/namespaces.js';

/** Starts the specifier of a required file. Any other is a namespace. */
export const FILE = 'file ';

export function createResolver(files: Manifest): ImportResolver {
  const namespaces = declaredNamespaces('php');
  return (path, specifier) => {
    if (!specifier.startsWith(FILE)) return namespaces(path, specifier);
    const written = specifier.slice(FILE.length);
    const target = [join(parentOf(path), written), join(written)].find((candidate) => files.has(candidate));
    if (target !== undefined) return { target };
    return /(^|\/)vendor\//.test(written) ? 'external' : 'unresolved';
  };
}

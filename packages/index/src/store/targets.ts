import type { Resolution } from '../languages/plugin.js';

// Stored in place of a path, which never starts with a slash.
export const EXTERNAL = '/external';
export const UNRESOLVED = '/unresolved';
export const DYNAMIC = '/dynamic';
/** Starts the target of a namespace, whose files are those with a `part` import of it. */
export const NAMESPACE = '/in/';

export function storedTarget(resolution: Resolution): string {
  if (typeof resolution === 'string') return `/${resolution}`;
  return 'target' in resolution ? resolution.target : `${NAMESPACE}${resolution.namespace}/`;
}

import type { Resolution } from '../languages/plugin.js';

// Stored in place of a path, which never starts with a slash.
export const EXTERNAL = '/external';
export const UNRESOLVED = '/unresolved';
export const DYNAMIC = '/dynamic';

export function storedTarget(resolution: Resolution): string {
  return typeof resolution === 'string' ? `/${resolution}` : resolution.target;
}

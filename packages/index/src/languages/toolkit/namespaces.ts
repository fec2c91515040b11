import type { ImportResolver } from '../plugin.js';

/** Resolves dotted names, where files declare their namespace in the source. The outermost one is `.`. */
export function declaredNamespaces(family: string): ImportResolver {
  return (_path, specifier) => ({ namespace: [family, ...specifier.split('.').filter(Boolean)].join('/') });
}

import type { ImportResolver } from '../plugin.js';

/** Resolves dotted names, where files declare their namespace in the source. The outermost one is `.`. */
export function declaredNamespaces(family: string): ImportResolver {
  return (_path, specifier) => ({ namespace: [family, ...specifier.split('.').filter(Boolean)].join('/') });
}

const MAX_NESTING = 100;

/** For namespaces and conditionals, whose cost grows with the square of their depth. The file becomes a named gap. */
export function limitNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} levels deep`);
}

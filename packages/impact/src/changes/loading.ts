import { decodeText } from '@tg/core';
import { declaredAt, type ParsedSource, type Tracing } from '@tg/index';
import type { Units } from './units.js';

interface Version extends ParsedSource {
  units: Units;
  bytes: Uint8Array | undefined;
}

/** False when an edit only adds functions or changes bodies, and none of them runs as the file loads. */
export function changesLoading(
  tracing: Tracing | undefined,
  changes: readonly { symbol: string; change: string }[],
  before: Version,
  after: Version,
): boolean {
  if (!tracing || !before.bytes || !after.bytes) return true;
  const added = new Set(changes.filter(({ change }) => change === 'added').map(({ symbol }) => symbol));
  if (changes.some(({ change }) => change !== 'added' && change !== 'body')) return true;
  if (skeletonOf(before, added) !== skeletonOf(after, added)) return true;
  const changed = new Set(changes.map(({ symbol }) => symbol));
  return [before, after].some(({ outline: { symbols }, bytes }) => {
    const source = decodeText(bytes ?? new Uint8Array());
    return symbols.some(({ name, kind, visibility }, position) => {
      if (!changed.has(name) || visibility === 'local') return false;
      const declared = declaredAt(symbols, position, source);
      // A new method can make its type fit an interface, and so matter without a call.
      const mattersUncalled = kind === 'method' ? tracing.needsName?.(declared) : kind !== 'function';
      return (added.has(name) && mattersUncalled) || tracing.runsOnLoad(declared);
    });
  });
}

/** The file's imports, its other statements and the names that it defines, in order. */
function skeletonOf({ statements, units }: Version, without: Set<string>): string {
  const parts = [
    ...statements.flatMap(({ isImport, line, tokens }) =>
      isImport ? { line, tokens: tokens.map(({ text }) => text) } : [],
    ),
    ...units.statements,
    ...[...units.symbols].flatMap(([name, { fact }]) => (without.has(name) ? [] : { line: fact.line, tokens: [name] })),
  ];
  return JSON.stringify(parts.toSorted((a, b) => a.line - b.line).map(({ tokens }) => tokens));
}

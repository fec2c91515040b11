import { posix } from 'node:path';
import { categoryOf } from '@tg/index';
import { type Place, sharedCount } from './places.js';

const MIN_MEMBERS = 3;
const MIN_LIKENESS = 0.6;
/** How much of a folder, or of a file's definitions, a set must list to be expected to list the next one. */
const MIN_COVERAGE = 0.75;
/** Below this size, sets of one form agree by chance too often, as the permissions of three roles do. */
const LARGE = 8;
const LARGE_LIKENESS = 0.8;

function likeness(a: Place, b: Place): number {
  const shared = sharedCount(a.before, b.before);
  return shared / (a.before.size + b.before.size - shared);
}

/** True when `arms` switch over the enum, whether or not they cover it. */
export function dispatchesOn(arms: Place, variants: Place): boolean {
  if (arms.kind !== 'dispatch' || variants.kind !== 'enum' || arms.before.size === 0) return false;
  if (posix.extname(arms.file) !== posix.extname(variants.file)) return false;
  const isNamed = arms.over === variants.name || (arms.over === 'Self' && arms.file === variants.file);
  return (
    [...arms.before].every(([key, { name }]) => variants.before.get(key)?.name === name) &&
    (isNamed || (likeness(arms, variants) === 1 && arms.before.size >= MIN_MEMBERS && arms.over === undefined))
  );
}

/** True when, before the edit, `other` listed much the same members as `changed`. */
export function isParallel(changed: Place, other: Place): boolean {
  // Objects that functions build are records, whose fields need not agree.
  if (changed === other || [changed, other].every(({ kind, isLocal }) => isLocal && kind === 'registry')) return false;
  if (dispatchesOn(other, changed) && likeness(changed, other) === 1) return true;
  const shared = sharedCount(changed.before, other.before);
  if (shared < MIN_MEMBERS || likeness(changed, other) < MIN_LIKENESS) return false;
  if (changed.isImplicit) return shared >= changed.before.size * MIN_COVERAGE;
  // Two packages' manifests are two of a kind, not two lists of one thing.
  const isSameForm = changed.name === other.name && posix.basename(changed.file) === posix.basename(other.file);
  return !(changed.kind === 'manifest' && isSameForm);
}

/**
 * True when the edit itself shows that `behind` must follow: it changed two other places of the product that had the
 * same members, or it changed an enum whose every variant `behind` must handle.
 */
export function mustFollow(behind: Place, ahead: readonly Place[], status: 'missing' | 'stale'): boolean {
  const isForced = ahead.some((place) => dispatchesOn(behind, place));
  if (isForced && (status === 'stale' || !behind.isOpen)) return true;
  if (behind.isOpen || (behind.isLocal && behind.kind !== 'dispatch')) return false;
  const witnesses = ahead.filter(
    (place) =>
      !place.isImplicit && categoryOf(place.file) !== 'test' && !ahead.some((other) => dispatchesOn(place, other)),
  );
  // Two lists in one file may mirror only each other, as named exports and a default export do.
  const isIndependent = (places: Place[]) =>
    places.length >= 2 && places.some(({ file }) => file === behind.file || file !== places[0]?.file);
  if (!isIndependent(witnesses)) return false;

  const equal = witnesses.filter((place) => likeness(place, behind) === 1);
  const kinds = new Set([behind, ...equal].map(({ kind }) => kind));
  // Records of one type have equal keys, and may each leave out an optional one.
  const areLists = !kinds.has('registry') && !kinds.has('manifest');
  if (isIndependent(equal) && (kinds.size > 1 || (areLists && behind.before.size >= LARGE))) return true;

  // Large sets differ by an alias or a hidden member, but what all the others had, this one had too.
  const common = [...(witnesses[0]?.before.keys() ?? [])].filter((key) =>
    witnesses.every(({ before }) => before.has(key)),
  );
  return (
    status === 'missing' &&
    common.length >= Math.max(LARGE, behind.before.size * LARGE_LIKENESS) &&
    common.every((key) => behind.before.has(key)) &&
    witnesses.some(({ kind }) => kind !== behind.kind)
  );
}

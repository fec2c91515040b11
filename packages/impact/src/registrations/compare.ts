import { incomplete, isOutOfTime } from '@tg/core';
import { allGaps, categoryOf, type Gap } from '@tg/index';
import type { Edit } from '../changes/edit.js';
import { Candidates } from './candidates.js';
import { implicitPlaces } from './implicit.js';
import { dispatchesOn, isParallel } from './parallel.js';
import { changedKeys, type Place, type Places } from './places.js';
import type { DeclaredSet } from './types.js';

/** A set that the edit changed, and another that goes with it. */
export interface Pairing {
  changed: Place;
  other: Place;
  /** The policy's name for them, when it declares the two as one set. */
  declared?: string;
}

export interface Comparison {
  changed: Place[];
  pairings: Pairing[];
  /** Files that may hold such a set and were not read. A `declared` one is known to. */
  gaps: (Gap & { declared?: string })[];
  /** Files of any kind that name most members of a changed set. */
  candidates: Map<Place, string[]>;
}

export async function compareSets(edit: Edit, places: Places, declared: readonly DeclaredSet[]): Promise<Comparison> {
  const { index } = edit;
  const unread = new Map((await allGaps(index)).map((gap) => [gap.file, gap]));
  const isReadable = (path: string) => {
    const code = edit.changes.get(path)?.code;
    const wasBroken = code !== undefined && 'unparsed' in code && index.languages.forPath(path) !== undefined;
    return !unread.has(path) && !wasBroken && !['docs', 'changelog'].includes(categoryOf(path));
  };
  const edited: Place[] = [];
  for (const path of edit.changes.keys()) if (isReadable(path)) edited.push(...(await places.in(path)));
  const changed = [...edited.filter((place) => changedKeys(place).length > 0), ...implicitPlaces(edit)];

  const comparison: Comparison = { changed, pairings: [], gaps: [], candidates: new Map() };
  const candidates = new Candidates(index);
  // A set that was moved or deleted whole says nothing about any member.
  for (const place of changed.filter(({ before, after }) => before.size > 1 && after.size > 0)) {
    if (isOutOfTime(index.work)) {
      index.status.incomplete ??= incomplete('deadline', 'The deadline passed before every set was compared.');
      break;
    }
    const paths = place.before.size > 2 || place.kind === 'enum' ? await candidates.for(place) : [];
    comparison.candidates.set(place, paths);
    const others = new Set(edited);
    for (const path of paths.filter(isReadable)) for (const other of await places.in(path)) others.add(other);
    for (const other of others) {
      const isAffectedArm =
        dispatchesOn(other, place) && changedKeys(place).some((key) => other.before.has(key) || other.after.has(key));
      if (other.after.size > 0 && (isAffectedArm || isParallel(place, other)))
        comparison.pairings.push({ changed: place, other });
    }
    for (const gap of place.isImplicit ? [] : paths.flatMap((path) => unread.get(path) ?? []))
      comparison.gaps.push({ ...gap, detail: `It may list the members of ${place.name}. ${gap.detail}` });
  }

  for (const { name, sites } of declared.filter((set) => set.sites.some(({ file }) => edit.changes.has(file)))) {
    const found: Place[] = [];
    for (const site of sites) {
      const named = isReadable(site.file)
        ? (await places.in(site.file)).filter((place) => place.name === site.name)
        : [];
      const standing = named.filter(({ after }) => after.size > 0);
      found.push(...standing);
      if (standing.length > 0) continue;
      const detail = `The policy's set "${name}" has the site ${site.name} here, and tg cannot read its members.`;
      comparison.gaps.push({
        file: site.file,
        reason: unread.get(site.file)?.reason ?? 'syntax_error',
        detail,
        declared: name,
      });
    }
    for (const place of found.filter((one) => changed.includes(one)))
      comparison.pairings.push(
        ...found.filter((other) => other !== place).map((other) => ({ changed: place, other, declared: name })),
      );
  }
  return comparison;
}

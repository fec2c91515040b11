import type { Companions, RegistrationSite } from '@tg/impact';
import { categoryOf } from '@tg/index';
import { findingOf } from './findings.js';
import type { Finding } from './schema.js';

export type Omissions = Pick<Companions, 'brokenUses' | 'sites' | 'gaps'>;

const MAX_NOTES = 20;

const brokenUse = findingOf('companion_missing', 'Update that use, or keep what it relies on.');
const unregistered = findingOf('companion_missing', 'Make the same change there. tg impact-diff lists every site.');
const unchecked = findingOf(
  'resolution_gap',
  'Keep the signature, or have a reviewer check those uses and approve the edit.',
);
const unreadSet = findingOf('resolution_gap', 'Make the site parse, or correct the policy.');

/** Fails an edit for what it certainly left behind. A use that tg cannot check is a gap. */
export function checkCompanions({ brokenUses, sites, gaps }: Omissions): Finding[] {
  // Running a test checks it.
  const doubtful = brokenUses.filter(({ is_certain, file }) => !is_certain && categoryOf(file) !== 'test');
  return [
    ...brokenUses
      .filter(({ is_certain }) => is_certain)
      .map(({ symbol, file, line, problem }) =>
        brokenUse(`${symbol} changed, and ${file}:${line} ${problem}.`, file, line),
      ),
    ...sites
      .filter((site) => isBehind(site) && site.is_certain)
      .map((site) => unregistered(describe(site), site.file, site.line)),
    ...[...new Set(doubtful.map(({ symbol }) => symbol))].flatMap((symbol) => {
      const [first, ...more] = doubtful.filter((use) => use.symbol === symbol);
      const others = more.length > 0 ? `; tg cannot check ${more.length} more places either` : '';
      return first
        ? unchecked(
            `${symbol} changed, and ${first.file}:${first.line} ${first.problem}${others}.`,
            first.file,
            first.line,
          )
        : [];
    }),
    ...gaps.filter(({ declared }) => declared !== undefined).map(({ file, detail }) => unreadSet(detail, file)),
  ];
}

/** What an inferred set suggests, without being enough to fail the edit. */
export function notesOnCompanions({ sites, gaps }: Omissions): string[] {
  const notes = [
    ...sites
      .filter((site) => isBehind(site) && !site.is_certain)
      .map((site) => `Check ${site.file}:${site.line}: ${describe(site)}`),
    ...gaps.filter(({ declared }) => declared === undefined).map(({ file, detail }) => `Check ${file}: ${detail}`),
  ];
  const more = notes.length - MAX_NOTES;
  return more > 0 ? [...notes.slice(0, MAX_NOTES), `tg impact-diff lists ${more} more.`] : notes;
}

function isBehind({ status }: RegistrationSite): boolean {
  return status !== 'present';
}

function describe({ set, name, status, reason }: RegistrationSite): string {
  return `${set} ${status === 'missing' ? 'lacks' : 'still lists'} ${name}. ${reason}`;
}

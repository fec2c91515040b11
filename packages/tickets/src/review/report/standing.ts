import { isWithin } from '@tg/core';
import { spansOf } from '../../ticket/schema.js';
import { isPartOf } from '../../verdict/primary.js';
import type { Link } from '../receipts.js';
import { badge, type Inline } from './document.js';

const ROLES = { test: 'test', config: 'configuration', changelog: 'changelog' };
const CHANGES = {
  added: 'new',
  removed: 'removed',
  renamed: 'renamed',
  signature: 'signature changed',
  body: 'body changed',
};

/** What happened to a symbol, and how that stands to the tickets. It restates the receipts, and judges nothing. */
export function standingOf(chain: readonly Link[], file: string, symbol: string | null): Inline {
  const changes = chain.flatMap(({ record }) => record.changes.filter((change) => change.file === file));
  const own = changes
    .flatMap(({ symbols }) => symbols)
    .filter((change) => change.symbol === symbol || change.renamed_to === symbol);
  const names = symbol === null ? [] : [symbol, ...own.map((change) => change.symbol)];
  const happened = own[0] && `${CHANGES[own[0].change]} `;
  const as = (...label: Parameters<typeof badge>): Inline => [happened, badge(...label)];
  if (changes.length === 0) return as('not judged', 'warn');

  const findings = chain.flatMap(({ verdict }) => [...verdict.violations, ...verdict.unverified_reasons]);
  const isFound = (code: string) =>
    findings.some((finding) => {
      if (finding.code !== code || finding.file !== file) return false;
      const isOnLine = ({ line }: { line: number }) => line === finding.line;
      if (finding.line === undefined || own.some(isOnLine)) return true;
      return symbol === null && !changes.some(({ symbols }) => symbols.some(isOnLine));
    });
  if (isFound('out_of_scope')) return as('out of scope', 'bad');
  if (isFound('tests_weakened')) return as('tests weakened', 'bad');
  if (isFound('needs_approval')) return as('needs approval', 'warn');

  const tickets = chain.flatMap(({ record }) => record.tickets);
  const covers = (span: { file: string; symbol: string | null } | null) =>
    span?.file === file && (span.symbol === null || names.some((name) => isPartOf(name, span.symbol ?? '')));
  if (tickets.some(({ primary_span }) => covers(primary_span))) return as('target', 'good');
  if (tickets.flatMap(spansOf).some(covers)) return as('declared', 'good');
  const role = changes[0]?.role ?? 'product';
  if (role !== 'product') return as(ROLES[role]);
  if (tickets.some(({ declared_paths }) => declared_paths.some((path) => isWithin(path, file))))
    return as('allowed path', 'good');
  const callers = tickets.flatMap(({ blast_radius_floor: floor }) => floor.dependents);
  if (callers.some((caller) => caller.file === file && caller.symbol === symbol)) return as('uses the target');
  const isUnjudged = findings.some(
    ({ code, file: named }) => code === 'target_unconfirmed' || (code === 'resolution_gap' && named === file),
  );
  return isUnjudged ? as('not judged', 'warn') : as('goes with the edit');
}

import type { OperationResult } from '@tg/agent';
import { OUTCOME_LABELS, STAGE_LABELS } from '@tg/tickets';
import { columns, count, location, section } from './layout.js';
import { someOf } from './plan.js';
import { type Line, type Span, style } from './spans.js';

type Verdict = OperationResult<'verify-edit'>;
type Observed = Pick<Verdict, 'violations' | 'unverified_reasons' | 'changes' | 'validation'>;
type Validation = NonNullable<Verdict['validation']>;

export function changeSection(changes: Verdict['changes']): Line[] {
  const rows = changes.map(({ file, status, role, symbols }) => [
    location(file),
    status,
    style.dim(role === 'product' ? symbols.map(({ symbol, change }) => `${symbol} (${change})`).join(', ') : role),
  ]);
  return section('Changed', someOf(columns(rows)));
}

function resultOf({ outcome, passed, failed, skipped, load_errors, exit_code }: Validation['runs'][number]): Span {
  if (outcome !== 'exited') return style.warn(OUTCOME_LABELS[outcome]);
  if (passed + failed + skipped + load_errors === 0) return `no results, exit ${exit_code ?? 'by signal'}`;
  return [
    `${passed} passed`,
    failed > 0 && [', ', style.bad(`${failed} failed`)],
    load_errors > 0 && [', ', style.bad(count(load_errors, 'load error'))],
    skipped > 0 && `, ${skipped} skipped`,
  ];
}

function testSection({ runs, isolation, isolation_note, new_tests }: Validation): Line[] {
  const rows = runs.map((run) => [
    [
      run.runner === 'command' ? run.command : run.runner,
      run.cwd !== '' && ` in ${run.cwd}`,
      ' on ',
      STAGE_LABELS[run.stage],
    ],
    resultOf(run),
    style.dim(
      run.runner !== 'command' && `${run.files ? count(run.files.length, 'file') : 'whole suite'}, `,
      run.cached ? 'cached' : `${(run.duration_ms / 1000).toFixed(1)} s`,
    ),
  ]);
  const failing = new_tests.filter(({ fails_on_base }) => fails_on_base).length;
  return section('Tested', [
    ...columns(rows),
    new_tests.length > 0 && `Of ${count(new_tests.length, 'new test')}, ${failing} failed on the base.`,
    runs.length > 0 &&
      style.dim(
        isolation === 'none'
          ? `In place, without a sandbox. ${isolation_note ?? ''}`
          : 'In a sandbox, without network.',
      ),
  ]);
}

function findingSection(title: string, findings: Verdict['violations']): Line[] {
  const rows = findings.map(({ code, file, line, message }) => [
    code,
    [file !== null && (line !== undefined || !message.includes(file)) && [location(file, line), '  '], message],
  ]);
  return section(title, someOf(columns(rows)));
}

/** What was checked, what is wrong, and what to do next. */
export function observationLines({ changes, validation, violations, unverified_reasons }: Observed): Line[] {
  const pressing = violations.length > 0 ? violations : unverified_reasons;
  return [
    ...changeSection(changes),
    ...(validation ? testSection(validation) : []),
    ...findingSection('Wrong', violations),
    ...findingSection('Not proven', unverified_reasons),
    ...section('Next', [...new Set(pressing.map(({ next_step }) => next_step))]),
  ];
}

export function receiptLines(receipt: OperationResult<'evidence emit'>): Line[] {
  const { checks, key_id, tree } = receipt;
  const state =
    checks === null
      ? 'binds the tree, and judges no edit'
      : ['checks ', { ok: style.good, failed: style.bad, incomplete: style.warn }[checks](checks)];
  return [
    [style.strong('Receipt'), '  ', state],
    ...columns([
      ['  Tree', tree],
      ['  Signed by', key_id ?? 'nobody'],
    ]),
    ...observationLines(receipt),
    '',
    style.dim('The receipt itself is what --json prints and --out writes.'),
  ];
}

export function restorationLines({
  restored,
  deleted,
  skipped,
  dry_run,
  checkpoint_id,
}: OperationResult<'checkpoint undo'>): Line[] {
  const rows = [
    ...restored.map((file) => [dry_run ? 'would restore' : 'restored', location(file)]),
    ...deleted.map((file) => [dry_run ? 'would delete' : 'deleted', location(file)]),
    ...skipped.map(({ file, reason }) => [style.warn('left alone'), location(file), reason]),
  ];
  return [
    ...columns(rows),
    rows.length === 0 && 'Nothing to restore.',
    ...section('To undo this', [checkpoint_id !== null && `tg checkpoint undo ${checkpoint_id}`]),
  ];
}

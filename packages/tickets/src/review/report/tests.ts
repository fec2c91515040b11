import { OUTCOME_LABELS, STAGE_LABELS } from '../../verdict/labels.js';
import type { RunSummary, Validation } from '../../verdict/schema.js';
import { badge, type Block, code, type Inline, note, some } from './document.js';

export function testBlocks(validation: Validation | null): Block[] {
  if (!validation || validation.runs.length === 0) return [{ type: 'text', text: 'No test was run.' }];
  const runs = validation.runs.map((run) => [
    STAGE_LABELS[run.stage],
    [code(run.command), run.cwd !== '' && [' in ', code(run.cwd)]],
    resultOf(run),
    run.cached ? 'cached' : `${(run.duration_ms / 1000).toFixed(1)} s`,
  ]);
  const added = some(validation.new_tests, (shown) => ({
    type: 'table',
    header: ['New test', 'File', 'On the base'],
    rows: shown.map(({ name, file, fails_on_base }) => [
      code(name),
      code(file),
      fails_on_base ? badge('fails without the edit', 'good') : badge('not seen to fail', 'warn'),
    ]),
  }));
  return [
    { type: 'table', header: ['Run on', 'Command', 'Result', 'Time'], rows: runs },
    ...added,
    note([
      validation.isolation === 'none'
        ? ['Run without a sandbox. ', validation.isolation_note ?? false]
        : 'Run in a sandbox, without network.',
      added.length === 0 && ' The edit adds no passing test.',
    ]),
  ];
}

function resultOf({ stage, outcome, exit_code, passed, failed, skipped, load_errors }: RunSummary): Inline {
  if (outcome !== 'exited') return badge(OUTCOME_LABELS[outcome], 'warn');
  // New tests are meant to fail on the base.
  const red = stage === 'new_tests' ? 'plain' : 'bad';
  const exit = exit_code === null ? 'ended by a signal' : `exit ${exit_code}`;
  if (passed + failed + skipped + load_errors === 0) return badge(exit, exit_code === 0 ? 'plain' : red);
  return [
    `${passed} passed`,
    skipped > 0 && `, ${skipped} skipped`,
    failed > 0 && [' ', badge(`${failed} failed`, red)],
    load_errors > 0 && [' ', badge(`${load_errors} did not load`, red)],
    exit_code !== 0 && failed + load_errors === 0 && [' ', badge(exit, red)],
  ];
}

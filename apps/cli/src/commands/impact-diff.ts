import type { OperationResult } from '@tg/agent';
import { defineCommand } from '../oclif/define-command.js';
import { columns, count, location, omission, section } from '../text/layout.js';
import { type Line, type Span, style } from '../text/spans.js';
import { gapSection } from '../text/symbols.js';

type Result = OperationResult<'impact-diff'>;
type List = keyof Result['omitted'];

function statusOf({ status, is_certain }: Result['registration_sites'][number]): Span {
  if (status === 'present') return style.good(status);
  return is_certain ? style.bad(status) : style.warn(`${status}?`);
}

function impactLines(result: Result): Line[] {
  const total = (list: List) => result[list].length + result.omitted[list];
  const table = <Name extends List>(title: string, list: Name, row: (entry: Result[Name][number]) => Span[]) =>
    section(title, [...columns((result[list] as Result[Name][number][]).map(row)), omission(result.omitted[list])]);
  return [
    style.strong(count(total('changed_symbols'), 'changed symbol'), ' in ', count(total('changed_files'), 'file')),
    ...table('Changed', 'changed_symbols', ({ file, line, change, symbol, renamed_to }) => [
      location(file, line),
      change,
      [symbol, renamed_to !== undefined && ` to ${renamed_to}`],
    ]),
    ...table('Uses left behind', 'broken_uses', ({ file, line, symbol, problem, is_certain }) => [
      location(file, line),
      is_certain ? style.bad('broken') : style.warn('unchecked'),
      `${symbol}: ${problem}`,
    ]),
    ...table('Registrations', 'registration_sites', (site) => [
      location(site.file, site.line),
      statusOf(site),
      site.name,
      style.dim(site.kind, ' ', site.set),
    ]),
    ...(result.run_all
      ? section('Tests', [['All of them', result.tests_to_run[0] && style.dim(': ', result.tests_to_run[0].reason)]])
      : table('Tests', 'tests_to_run', ({ file, reason }) => [location(file), style.dim(reason)])),
    ...section('Run', result.validation_commands),
    ...table('Docs and skills', 'docs_skills_to_update', ({ file, line, reason }) => [location(file, line), reason]),
    ...gapSection(result.resolution_gaps, result.omitted.resolution_gaps),
    ...section(`Confidence ${result.confidence.overall}`, result.confidence.downgrade_reasons),
  ];
}

export default defineCommand('impact-diff', {
  description: 'Uncommitted and untracked work counts. A patch is applied to a copy, never to the working tree.',
  examples: ['tg impact-diff', 'tg impact-diff --against origin/main --json', 'tg impact-diff --patch fix.patch'],
  render: (result) => (result.changed_files.length === 0 ? ['Nothing has changed.'] : impactLines(result)),
});

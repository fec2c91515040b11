import type { OperationResult } from '@tg/agent';
import { defineCommand } from '../oclif/define-command.js';
import { columns, count, location, omission, section } from '../text/layout.js';
import { type Line, style } from '../text/spans.js';
import { definitionLines, gapSection } from '../text/symbols.js';

function siteSection(noun: string, sites: OperationResult<'callers'>['callers'], omitted: number): Line[] {
  const rows = sites.map(({ file, line, symbol, text }) => [location(file, line), symbol, style.dim(text)]);
  return section(count(sites.length + omitted, noun), [...columns(rows), omission(omitted)]);
}

export default defineCommand('callers', {
  description: 'A possible caller matches by name only. PATH and --file choose the definition, not the callers.',
  examples: ['tg callers mergePath', 'tg callers . Router.match --file src/router.ts --json'],
  render: ({ definitions, callers, possible_callers, resolution_gaps, omitted }) => [
    ...definitionLines(definitions, omitted.definitions),
    ...(callers.length > 0 ? siteSection('caller', callers, omitted.callers) : ['', 'No callers found.']),
    ...siteSection('possible caller', possible_callers, omitted.possible_callers),
    ...gapSection(resolution_gaps, omitted.resolution_gaps),
  ],
});

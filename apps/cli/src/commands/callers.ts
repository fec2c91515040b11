import { defineCommand } from '../oclif/define-command.js';
import { definitionLines, gapSection, siteSection } from '../text/symbols.js';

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

import { defineCommand } from '../oclif/define-command.js';
import { definitionLines, gapSection, siteSection } from '../text/symbols.js';

export default defineCommand('refs', {
  description: 'Calls, reads, imports and uses as a type. PATH and --file choose the definition, not the uses.',
  examples: ['tg refs mergePath', 'tg refs . Router --file src/router.ts --json'],
  render: ({ definitions, references, possible_references, resolution_gaps, omitted }) => [
    ...definitionLines(definitions, omitted.definitions),
    ...(references.length > 0
      ? siteSection('reference', references, omitted.references)
      : ['', 'No references found.']),
    ...siteSection('possible reference', possible_references, omitted.possible_references),
    ...gapSection(resolution_gaps, omitted.resolution_gaps),
  ],
});

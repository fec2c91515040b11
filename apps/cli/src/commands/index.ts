import { defineCommand } from '../oclif/define-command.js';
import { columns, count, indent } from '../text/layout.js';
import { style } from '../text/spans.js';
import { gapSection } from '../text/symbols.js';

export default defineCommand('index', {
  description:
    'Every command brings the index up to date itself. Run this to do the first, longest pass ahead of time.',
  examples: ['tg index', 'tg index ../service --no-deadline'],
  render: ({ root, files, symbols, updated, removed, languages, resolution_gaps, omitted }) => [
    [
      style.strong(count(files, 'file'), ', ', count(symbols, 'symbol')),
      ' in ',
      style.path(root),
      style.dim(updated + removed === 0 ? ' (no changes)' : ` (${updated} updated, ${removed} removed)`),
    ],
    ...indent(columns(languages.map((each) => [each.name, count(each.files, 'file'), count(each.symbols, 'symbol')]))),
    ...gapSection(resolution_gaps, omitted.resolution_gaps),
  ],
});

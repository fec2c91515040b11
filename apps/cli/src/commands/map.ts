import { defineCommand } from '../oclif/define-command.js';
import { columns, count, indent, location, omission } from '../text/layout.js';
import { style } from '../text/spans.js';
import { gapSection } from '../text/symbols.js';

export default defineCommand('map', {
  examples: ['tg map src/router', 'tg map src/app.ts --limit 0'],
  render: ({ files, resolution_gaps, omitted }) => [
    files.length === 0 && 'No parsed files here.',
    ...files.flatMap(({ file, importers, symbols, imports, omitted: cut }, i) => [
      i > 0 && '',
      [style.strong(location(file)), importers > 0 && style.dim('  ', count(importers, 'importer'))],
      ...indent([
        ...columns(symbols.map(({ line, kind, name }) => [style.dim(line), style.dim(kind), name])),
        omission(cut.symbols),
        imports.length > 0 && [
          style.dim('imports '),
          imports.join(', '),
          cut.imports > 0 && ` and ${cut.imports} more`,
        ],
      ]),
    ]),
    omitted.files > 0 && '',
    omission(omitted.files),
    ...gapSection(resolution_gaps, omitted.resolution_gaps),
  ],
});

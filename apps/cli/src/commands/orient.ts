import { defineCommand } from '../oclif/define-command.js';
import { columns, count, location, omission, section } from '../text/layout.js';
import { shareSection, totalLine } from '../text/shares.js';
import { style } from '../text/spans.js';

const REASONS = { manifest: 'named by its package', main_function: 'defines main', file_name: 'by its name' };

export default defineCommand('orient', {
  description: 'A first look at a repository. A file is central when many source files import it.',
  examples: ['tg orient', 'tg orient packages/server --json'],
  render: ({ folders, entry_points, central_files, omitted, ...totals }) => [
    totalLine(totals),
    ...shareSection('Folders', folders, omitted.folders),
    ...section('Entry points', [
      ...columns(entry_points.map(({ file, reason }) => [location(file), style.dim(REASONS[reason])])),
      omission(omitted.entry_points),
    ]),
    ...section('Central files', [
      ...columns(
        central_files.map(({ file, importers, symbols }) => [
          location(file),
          count(importers, 'importer'),
          style.dim(symbols.join(', ')),
        ]),
      ),
      omission(omitted.central_files),
    ]),
  ],
});

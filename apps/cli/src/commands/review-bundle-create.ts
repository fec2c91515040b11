import { defineCommand } from '../oclif/define-command.js';
import { columns, count } from '../text/layout.js';
import { style } from '../text/spans.js';

export default defineCommand('review-bundle create', {
  description:
    'A bundle is not signed and proves nothing by itself. It holds the changed files, so keep it as private as the code.',
  examples: ['tg review-bundle create --receipt receipt.json --against origin/main --out bundle.json'],
  render: ({ receipts, base_sha, head_sha, files }) => [
    [style.strong('Bundle'), '  ', count(receipts.length, 'receipt')],
    ...columns([
      ['  Base', base_sha],
      ['  Head', head_sha],
    ]),
    files === null && style.warn('The changed files are too large to include, so --merged will need the head commit.'),
    '',
    style.dim('The bundle itself is what --json prints and --out writes.'),
  ],
});

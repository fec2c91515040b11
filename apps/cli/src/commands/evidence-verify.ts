import { defineCommand } from '../oclif/define-command.js';
import { columns, section } from '../text/layout.js';
import { style } from '../text/spans.js';

export default defineCommand('evidence verify', {
  description: 'Valid means unaltered since it was signed. For a verdict on the edit, use tg verify-edit --receipt.',
  examples: ['tg evidence verify receipt.json --require-trusted'],
  render: ({ valid, key_id, checks, reasons }) => [
    valid ? style.good('Valid') : style.bad('Not valid'),
    ...columns([
      ['  Signed by', key_id ?? 'nobody'],
      ['  Pinned key', checks.key_trusted ? 'yes' : 'no'],
    ]),
    ...section('Why', reasons),
  ],
});

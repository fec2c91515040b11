import { defineCommand } from '../oclif/define-command.js';
import { receiptLines } from '../text/verdict.js';

export default defineCommand('evidence emit', {
  description:
    'Exits 0 when the checks are ok, 2 when they failed and 3 when they are incomplete. A receipt is written in each case.',
  examples: [
    'tg evidence emit --against origin/main --sign --out receipt.json',
    'tg evidence emit --capsule capsule.json --query "fix rounding" --json',
  ],
  render: receiptLines,
});

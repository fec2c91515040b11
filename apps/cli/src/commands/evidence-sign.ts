import { defineCommand } from '../oclif/define-command.js';
import { receiptLines } from '../text/verdict.js';

export default defineCommand('evidence sign', {
  description:
    'The second half of emit --sign. It takes the test results on trust, so give it only what your own run job wrote.',
  examples: ['tg evidence sign run.json --against origin/main --out receipt.json'],
  render: receiptLines,
});

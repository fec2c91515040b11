import { defineCommand } from '../oclif/define-command.js';
import { receiptLines } from '../text/verdict.js';

export default defineCommand('evidence run', {
  description: 'The first half of emit --sign. It writes an unsigned receipt for tg evidence sign.',
  examples: ['tg evidence run --against origin/main --out run.json'],
  render: receiptLines,
});

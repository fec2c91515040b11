import { defineCommand } from '../oclif/define-command.js';
import { restorationLines } from '../text/verdict.js';

export default defineCommand('ticket rollback', {
  description:
    'Files go back to what they were when the ticket was issued. It never touches HEAD, the index or the stash.',
  examples: ['tg ticket rollback tk-0123456789', 'tg ticket rollback tk-0123456789 --all --dry-run'],
  render: restorationLines,
});

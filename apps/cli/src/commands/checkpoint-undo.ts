import { defineCommand } from '../oclif/define-command.js';
import { restorationLines } from '../text/verdict.js';

export default defineCommand('checkpoint undo', {
  description: 'What it overwrites is saved first, so this can be undone too.',
  examples: ['tg checkpoint undo cp-0123456789', 'tg checkpoint undo cp-0123456789 --dry-run'],
  render: restorationLines,
});

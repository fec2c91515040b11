import { defineCommand } from '../oclif/define-command.js';
import { ticketLines, ticketNextStep } from '../text/plan.js';

export default defineCommand('ticket amend', {
  examples: [
    'tg ticket amend tk-0123456789 --symbol formatPrice --reason "shares the rounding"',
    'tg ticket amend tk-0123456789 --allow docs',
  ],
  render: (ticket) => [...ticketLines(ticket), ...ticketNextStep(ticket)],
});

import { defineCommand } from '../oclif/define-command.js';
import { ticketLines, ticketNextStep } from '../text/plan.js';

export default defineCommand('ticket renew', {
  examples: ['tg ticket renew tk-0123456789', 'tg ticket renew tk-0123456789 --against origin/main'],
  render: (ticket) => [...ticketLines(ticket), ...ticketNextStep(ticket)],
});

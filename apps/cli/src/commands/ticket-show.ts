import { defineCommand } from '../oclif/define-command.js';
import { ticketLines, ticketNextStep } from '../text/plan.js';

export default defineCommand('ticket show', {
  examples: ['tg ticket show tk-0123456789', 'tg ticket show tk-0123456789 --out .tg/tickets/'],
  render: (ticket) => [...ticketLines(ticket), ...ticketNextStep(ticket)],
});

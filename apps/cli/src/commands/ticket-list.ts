import { defineCommand } from '../oclif/define-command.js';
import { columns, omission } from '../text/layout.js';
import { style } from '../text/spans.js';

export default defineCommand('ticket list', {
  examples: ['tg ticket list'],
  render: ({ tickets, omitted }) => [
    tickets.length === 0 && 'No tickets. Take one with tg edit-ready.',
    ...columns(
      tickets.map(({ ticket_id, status, last_verdict, primary_span: span, task }) => [
        style.strong(ticket_id),
        status,
        last_verdict?.verdict ?? '-',
        span?.symbol ?? span?.file ?? '-',
        style.dim(task),
      ]),
    ),
    omission(omitted.tickets),
  ],
});

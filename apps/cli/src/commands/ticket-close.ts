import { defineCommand } from '../oclif/define-command.js';

export default defineCommand('ticket close', {
  examples: ['tg ticket close tk-0123456789'],
  render: ({ ticket_id }) => [`Closed ${ticket_id}.`],
});

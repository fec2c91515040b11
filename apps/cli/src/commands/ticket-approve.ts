import { defineCommand } from '../oclif/define-command.js';
import { section } from '../text/layout.js';
import { changeSection } from '../text/verdict.js';

export default defineCommand('ticket approve', {
  description:
    'The approval holds for exactly this diff, and counts only from a pinned key that neither editor nor verifier holds.',
  examples: ['tg ticket approve tk-0123456789 --against origin/main --signing-key reviewer.pem'],
  render: ({ diff_digest, key_id, changes }) => [
    `Approved the diff ${diff_digest}`,
    `  with the key ${key_id}`,
    ...changeSection(changes),
    ...section('Next', ['The approval is in the ticket. Commit its file in .tg/tickets, or hand it back.']),
  ],
});

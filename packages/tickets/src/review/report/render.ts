import { Languages } from '@tg/index';
import type { EditOptions } from '../../options.js';
import type { Reviewed } from '../gate.js';
import { judgesEdit } from '../receipts.js';
import { changeBlocks } from './changes.js';
import { badge, type Block, code, note, section, some } from './document.js';
import { toHtml } from './html.js';
import { toMarkdown } from './markdown.js';
import { commitFacts, receiptCard, verdictBlocks } from './overview.js';
import { testBlocks } from './tests.js';
import { blastRadius, ticketCard } from './tickets.js';

export const REPORT_FORMATS = ['markdown', 'html'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** The reviewer's report on a verified bundle. */
export async function renderReport(
  { review, chain, exhibits, base, head }: Reviewed,
  format: ReportFormat,
  { languages }: Pick<EditOptions, 'languages'> = {},
): Promise<string> {
  // Anybody can add a receipt to a bundle, so none outside the chain may speak beside it.
  const shown = chain.length > 0 ? chain : exhibits.filter(judgesEdit);
  const tickets = [
    ...new Map(shown.flatMap(({ record }) => record.tickets).map((each) => [each.ticket_id, each])).values(),
  ];
  const changes = shown.flatMap(({ record }) => record.changes);
  const warning = (title: string, text: string): Block => ({ type: 'text', text: [badge(title, 'warn'), ' ', text] });
  const tests = shown.flatMap(({ digest, record }) => [
    ...(shown.length > 1 ? [note(['For receipt ', code(digest.slice(0, 19)), ':'])] : []),
    ...testBlocks(record.validation),
  ]);
  const blocks = [
    ...verdictBlocks(review),
    ...(shown.some(({ isTrusted }) => !isTrusted)
      ? [warning('not trusted', 'The editor could have written the tickets, labels and test results below.')]
      : []),
    ...(shown.length > chain.length
      ? [warning('other edit', 'The tickets and tests below do not lead from this base to this head.')]
      : []),
    ...section(
      'Tickets',
      some(tickets, (first) => first.map(ticketCard)),
    ),
    ...section('Changes', base ? await changeBlocks(new Languages(languages), base, head, chain) : []),
    ...section(
      'Blast radius',
      some(tickets, (first) => first.flatMap((ticket) => blastRadius(ticket, changes))),
    ),
    ...section('Tests', tests),
    ...section('Commits and signers', [
      commitFacts(review),
      ...some(review.receipts, (first) => first.map(receiptCard)),
    ]),
  ];
  return format === 'html'
    ? toHtml(`${review.verdict}: review of ${review.head_sha.slice(0, 12)}`, blocks)
    : toMarkdown(blocks);
}

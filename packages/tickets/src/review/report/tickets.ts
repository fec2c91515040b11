import type { Span, Ticket } from '../../ticket/schema.js';
import type { Change } from '../../verdict/schema.js';
import { badge, type Block, code, facts, type Inline, note, series, some, type User } from './document.js';

const MAX_DRAWN = 12;

function spanText({ file, symbol, start_line: start, end_line: end }: Span): Inline {
  return [symbol !== null && [code(symbol), ' in '], code(file), start !== null && `, lines ${start} to ${end}`];
}

export function ticketCard(ticket: Ticket): Block {
  const { primary_span: primary, declared_spans: spans, declared_paths: paths, declared_commands: commands } = ticket;
  const amendments = some(ticket.amendments, (shown) => ({
    type: 'list',
    items: shown.map(({ at, change, reason }) => [
      [badge('amended', 'warn'), ' ', code(at), ' ', change],
      reason !== null && ['. Reason: ', reason],
    ]),
  }));
  const declared = facts([
    ['Ticket', [code(ticket.ticket_id), ', taken by ', code(ticket.agent_id), ' at ', code(ticket.created_at)]],
    ['Kind', ticket.kind],
    ['Target', primary ? spanText(primary) : badge('not confirmed', 'warn')],
    ['Also declared', spans.length > 0 && series(spans.map(spanText))],
    ['Allowed paths', paths.length > 0 && series(paths.map(code))],
    ['Added checks', commands.length > 0 && series(commands.map(code))],
  ]);
  return { type: 'card', title: ticket.task, blocks: [declared, ...amendments] };
}

/** What uses a ticket's symbols directly, as the signer found on the base. */
export function blastRadius(ticket: Ticket, changes: readonly Change[]): Block[] {
  const { primary_span: span, declared_spans: others, blast_radius_floor: floor } = ticket;
  if (!span?.symbol) return [];
  const user = (kind: User['kind'], file: string, symbol: string | null): User => ({
    kind,
    file,
    symbol,
    isChanged: changes.some(
      (change) =>
        change.file === file && (kind === 'test' || change.symbols.some((changed) => changed.symbol === symbol)),
    ),
  });
  // An import is no news beside a use in the same file.
  const callers = floor.dependents.filter(
    ({ file, symbol }) => symbol !== null || !floor.dependents.some((other) => other.file === file && other.symbol),
  );
  const users = [
    ...callers.map(({ file, symbol }) => user('caller', file, symbol)),
    ...floor.possible_dependents.map(({ file, symbol }) => user('possible', file, symbol)),
    ...floor.tests.map((file) => user('test', file, null)),
  ];
  const gaps = floor.resolution_gaps.map(({ file }) => code(file));
  const target = { symbol: span.symbol + (others.length > 0 ? ` and ${others.length} more` : ''), file: span.file };
  return [
    { type: 'graph', target, users: users.slice(0, MAX_DRAWN), omitted: Math.max(0, users.length - MAX_DRAWN) },
    note([
      `Direct users at the base: ${callers.length} certain, ${floor.possible_dependents.length} by name only (dashed). `,
      `Test files: ${floor.tests.length}.`,
      gaps.length > 0 && [' There may be more in ', series(gaps), '.'],
    ]),
  ];
}

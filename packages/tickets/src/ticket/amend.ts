import { errorCode, readOne, type Repository, type Tree, isRegularFile, isSameEntry, isWithin } from '@tg/core';
import { EMPTY_FLOOR } from '@tg/impact';
import { type CodeIndex, parseSource, withIndex } from '@tg/index';
import { ticketBase } from '../edit/ticket-base.js';
import { requireComplete, TicketError } from '../errors.js';
import type { EditOptions } from '../options.js';
import { isFolder } from '../plan/targets.js';
import { type Claim, declaredPaths, declaredSpans, deriveFrom } from './claim.js';
import { reviseTicket } from './manage.js';
import type { TicketRecord } from './records.js';
import { describeSpan, type Span, spansOf, type Ticket } from './schema.js';

export interface Amendment {
  /** Replaces the primary symbol. */
  primary?: string | undefined;
  /** More symbols that may change. On a ticket that said to ask the user, the first becomes the primary. */
  symbols?: readonly string[];
  /** Picks among equal names; by itself, it names a whole file as the primary of such a ticket. */
  file?: string | undefined;
  allow?: readonly string[];
  validate?: readonly string[];
  kind?: Ticket['kind'] | undefined;
  reason?: string | undefined;
}

/** Widens or corrects a ticket, on the record. Its base stays as it is. */
export function amendTicket(
  repository: Repository,
  reference: string,
  amendment: Amendment,
  options: EditOptions = {},
): Promise<TicketRecord> {
  const { primary, symbols = [], file, allow = [], validate = [], kind, reason } = amendment;
  return reviseTicket(repository, reference, async (ticket, store) => {
    const base = await ticketBase(store, repository, ticket);
    return withIndex(repository, options, async (index) => {
      requireComplete(index.status.incomplete);
      const spans: Span[] = [];
      for (const name of [primary ?? [], symbols].flat())
        spans.push(await spanNamed(index, base, name, file, (kind ?? ticket.kind) === 'add'));
      const isUnconfirmed = ticket.ask_user_before_editing.required;
      if (isUnconfirmed && spans.length === 0 && file && !isFolder(index, file))
        spans.push({ file, symbol: null, start_line: null, end_line: null });
      const newPrimary = primary !== undefined || isUnconfirmed ? spans.shift() : undefined;

      const changes = [
        newPrimary ? `primary is ${describeSpan(newPrimary)}` : [],
        spans.map((span) => `declared ${describeSpan(span)}`),
        allow.map((path) => `allowed ${path}`),
        validate.map((command) => `added the check ${command}`),
        kind ? `kind is ${kind}` : [],
      ].flat();
      if (changes.length === 0) {
        throw new TicketError('invalid_input', 'There is nothing to amend.', {
          hint: 'Give --symbol, --primary, --allow, --validate or --kind.',
        });
      }
      const claim: Claim = {
        kind: kind ?? ticket.kind,
        primary_span: newPrimary ?? ticket.primary_span,
        declared_spans: [...ticket.declared_spans, ...spans],
        declared_paths: declaredPaths([...ticket.declared_paths, ...allow]),
        declared_commands: [...ticket.declared_commands, ...validate],
      };
      // What the old primary reached is no longer in scope.
      const dropsPrimary =
        newPrimary && !spansOf(ticket).every((old) => spansOf(claim).map(describeSpan).includes(describeSpan(old)));
      const earlier = dropsPrimary
        ? { ...ticket, primary_span: null, declared_spans: [], blast_radius_floor: EMPTY_FLOOR }
        : ticket;
      const confirmed = newPrimary && { ask_user_before_editing: { required: false, reasons: [] } };
      return {
        fields: { ...claim, ...(await deriveFrom(index, claim, options, earlier)), ...confirmed },
        change: changes.join('; '),
        reason,
      };
    });
  });
}

/** The edit may already have removed or renamed the symbol, so the base is asked too. */
async function spanNamed(
  index: CodeIndex,
  base: Tree | undefined,
  name: string,
  file: string | undefined,
  mayBeNew: boolean,
): Promise<Span> {
  try {
    return (await declaredSpans(index, [name], file, mayBeNew))[0] as Span;
  } catch (error) {
    const span = errorCode(error) === 'not_found' && base && (await spanAtBase(index, base, name, file ?? ''));
    if (span) return span;
    throw error;
  }
}

async function spanAtBase(index: CodeIndex, base: Tree, name: string, scope: string): Promise<Span | undefined> {
  for (const [file, entry] of base.files) {
    if (!isWithin(scope, file) || !isRegularFile(entry) || isSameEntry(entry, index.snapshot.files.get(file))) continue;
    const parsed = await parseSource(index.languages, file, await readOne(base, file));
    const symbol = parsed?.outline.symbols.find((each) => each.name === name || each.name.endsWith(`.${name}`));
    if (symbol) return { file, symbol: symbol.name, start_line: symbol.startLine, end_line: symbol.endLine };
  }
  return undefined;
}

import type { FileEdit } from '../edit/observe.js';
import type { Policy } from '../edit/policy.js';
import type { Ticket } from '../ticket/schema.js';
import { checkCompanions, type Omissions } from './companions.js';
import { dirtySubmodule, findingOf, needsApproval } from './findings.js';
import { checkPrimary } from './primary.js';
import type { Change, Finding } from './schema.js';
import { checkScope } from './scope.js';

/** All that the checks without a test run look at. They do no I/O. */
export interface Case {
  tickets: readonly Ticket[];
  edits: readonly FileEdit[];
  companions: Omissions;
  policy: Policy;
  dirtySubmodules: readonly string[];
  now: Date;
}

export function judge({ tickets, edits, companions, policy, dirtySubmodules, now }: Case): Finding[] {
  const id = tickets[0]?.ticket_id ?? '';
  const unconfirmed = tickets.filter((ticket) => ticket.ask_user_before_editing.required || !ticket.primary_span);
  return [
    // Without a confirmed target there is no scope that an edit could be shown to break.
    ...(unconfirmed.length > 0 ? unconfirmed.map(targetUnconfirmed) : checkClaims(tickets, edits)),
    ...edits.flatMap((edit) => checkApproval(edit, id)),
    ...(policy.require_approval ? [needsApproval(id)('The policy requires that a reviewer approve every edit.')] : []),
    ...checkCompanions(companions),
    ...tickets.filter(({ expires_at }) => Date.parse(expires_at) <= now.getTime()).map(expired),
    ...dirtySubmodules.map(dirtySubmodule),
  ];
}

export function changesOf(edits: readonly FileEdit[]): Change[] {
  return edits.map(({ path, status, role, code }) => ({
    file: path,
    status,
    role,
    symbols: 'symbols' in code ? code.symbols : [],
  }));
}

function checkClaims(tickets: readonly Ticket[], edits: readonly FileEdit[]): Finding[] {
  const primaries = tickets.flatMap((ticket) =>
    ticket.primary_span ? checkPrimary(ticket, ticket.primary_span, edits) : [],
  );
  const isRepeat = ({ message }: Finding) => primaries.some((other) => other.message === message);
  return [...primaries, ...checkScope(tickets, edits).filter((finding) => !isRepeat(finding))];
}

function checkApproval(
  { path, status, role, onlyAdds, isPointer, rewritesInlineTests }: FileEdit,
  id: string,
): Finding[] {
  const finding = needsApproval(id);
  if (role === 'config')
    return [finding(`${path} was ${status}, and it bears on how the project is built, tested or judged.`, path)];
  if (isPointer) return [finding(`${path} is a link or a submodule, whose content tg cannot judge.`, path)];
  if (role === 'test' ? !onlyAdds : rewritesInlineTests)
    return [
      finding(
        `Existing test code in ${path} was ${status === 'deleted' ? status : 'rewritten, removed or bypassed'}.`,
        path,
      ),
    ];
  return [];
}

function targetUnconfirmed({ ticket_id: id }: Ticket): Finding {
  const finding = findingOf(
    'target_unconfirmed',
    `Ask the user what to change, then: tg ticket amend ${id} --symbol NAME`,
  );
  return finding(`Ticket ${id} said to ask the user, and no target has been named since.`);
}

function expired({ ticket_id: id, expires_at }: Ticket): Finding {
  return findingOf('expired', `tg ticket renew ${id}`)(`Ticket ${id} expired at ${expires_at}.`);
}

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findCommit, mergeBase, type Repository, type Snapshot, writeTree } from '@tg/core';
import { blastRadiusFloor } from '@tg/impact';
import { withIndex } from '@tg/index';
import type { Base } from '../edit/base.js';
import { requireComplete } from '../errors.js';
import type { EditOptions } from '../options.js';
import { spansOf, type Ticket } from '../ticket/schema.js';
import { findingOf, needsApproval } from '../verdict/findings.js';
import type { Finding } from '../verdict/schema.js';
import { type Examination, examine, type Submission } from '../verify/examine.js';

/**
 * Examines an edit without trusting the editor: no stored index, and of each ticket only what it declares.
 * Runs no project code.
 */
export async function examineAsSigner(
  repository: Repository,
  submission: Submission,
  options: EditOptions,
): Promise<Examination> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tg-judge-')));
  try {
    // Without `git`, the index is not seeded from the checkout's. Both trees share this one, so each file is parsed once.
    const fresh: Repository = { ...repository, git: undefined, scope: '', stateDir: join(scratch, 'state') };
    const tickets = await withBaseFloors({ ...fresh, root: join(scratch, 'base') }, submission, options);
    const examined = await examine(fresh, { ...submission, tickets }, 'signer', options);
    const drift = await Promise.all(tickets.map((ticket) => checkTicketBase(repository, ticket, submission.base)));
    return { ...examined, findings: [...examined.findings, ...drift.flat(), ...checkWhoChoseTheChecks(examined)] };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function withBaseFloors(
  copy: Repository,
  { tickets, base }: Submission,
  options: EditOptions,
): Promise<Ticket[]> {
  mkdirSync(copy.root);
  await writeTree(base, copy.root);
  const snapshot: Snapshot = {
    ...base,
    ignored: new Map(),
    indexed: [],
    permissions: new Map(),
    incomplete: undefined,
  };
  return withIndex(copy, { ...options, snapshot }, async (index) => {
    requireComplete(index.status.incomplete);
    const judged: Ticket[] = [];
    for (const ticket of tickets)
      judged.push({ ...ticket, blast_radius_floor: await blastRadiusFloor(index, spansOf(ticket)) });
    return judged;
  });
}

/** A ticket may be taken at the base, or at a later commit of the same branch. */
async function checkTicketBase(
  repository: Repository,
  { ticket_id: id, base_sha }: Ticket,
  { commit }: Base,
): Promise<Finding[]> {
  const taken = base_sha && (await findCommit(repository, base_sha));
  if (taken && commit && (await mergeBase(repository, taken, commit)) === commit) return [];
  const drift = findingOf('drift', `tg ticket renew ${id} --against REF, with the branch that the edit goes into`);
  return [drift(`Ticket ${id} was issued at ${base_sha ?? 'no commit'}, but the edit now sits on ${commit}.`)];
}

/** A ticket can add checks. Where the base has none, the editor would be choosing its own. */
function checkWhoChoseTheChecks({ tickets, checks: { detected, policy, commands } }: Examination): Finding[] {
  if (detected.length > 0 || policy.validate.length > 0 || commands.length === 0) return [];
  return [
    needsApproval(tickets[0]?.ticket_id ?? '')(
      'The base has no test suite and no policy, so the only checks are those that the ticket chose.',
    ),
  ];
}

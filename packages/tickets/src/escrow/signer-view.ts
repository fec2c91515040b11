import type { Repository, Snapshot } from '@tg/core';
import { findCheckpoint } from '../checkpoints/load.js';
import type { Base } from '../edit/base.js';
import { viewAgainst } from '../edit/worktree.js';
import type { EditOptions } from '../options.js';
import { withStore } from '../store/open.js';
import type { Ticket } from '../ticket/schema.js';

/** The working tree, with no stored hash trusted. */
export function viewAsSigner(repository: Repository, base: Base, options: EditOptions): Promise<Snapshot> {
  return viewAgainst(repository, base, { ...options, useStatCache: false });
}

/** In the editor's own checkout, brings back what a personal ignore rule has hidden since the first ticket. */
export async function withHiddenFiles(
  repository: Repository,
  { base, head, tickets: [first] }: { base: Base; head: Snapshot; tickets: readonly Ticket[] },
  options: EditOptions,
): Promise<Snapshot> {
  if (!first || ![...head.ignored.values()].includes('personal')) return head;
  const checkpoint = await withStore(repository, (store) => findCheckpoint(store, repository, first.checkpoint_id));
  const personal = checkpoint?.rules.personal ?? base.rules.personal;
  if (personal === base.rules.personal) return head;
  return viewAsSigner(repository, { ...base, rules: { ...base.rules, personal } }, options);
}

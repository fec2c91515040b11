import { commitTree, type Repository, resolveCommit } from '@tg/core';
import { type Bundle, checkBundle, type Envelope, envelopeDigest, packFiles } from '@tg/evidence';
import { forkPoint } from '../edit/base.js';
import { TicketError } from '../errors.js';
import { openReceipt } from '../escrow/receipt.js';

export interface BundleRequest {
  receipts: readonly Envelope[];
  /** The branch that HEAD goes into. By default the base that the receipts name. */
  against?: string | undefined;
  manifest?: Bundle['manifest'] | undefined;
}

/** Packages receipts with the commit at HEAD. It judges nothing, so that a FAIL reaches its reviewer too. */
export async function createBundle(
  repository: Repository,
  { receipts, against, manifest = null }: BundleRequest,
): Promise<Bundle> {
  const edits = receipts.flatMap((receipt) => openReceipt(receipt).statement?.predicate.edit ?? []);
  const first = edits.find(({ base }) => !edits.some(({ head }) => head.tree === base.tree));
  const head_sha = await resolveCommit(repository, 'HEAD');
  const base_sha = await forkPoint(repository, against ?? first?.base.commit ?? head_sha);
  if (base_sha === undefined) {
    throw new TicketError('base_required', `This clone does not show where HEAD left ${against ?? 'its base'}.`, {
      hint: 'Fetch the history (git fetch --unshallow), and name the base branch with --against REF.',
    });
  }
  return checkBundle({
    bundle_version: 1,
    base_sha,
    head_sha,
    receipts: [...new Map(receipts.map((receipt) => [envelopeDigest(receipt), receipt])).values()],
    files: await packFiles(await commitTree(repository, base_sha), await commitTree(repository, head_sha)),
    manifest,
  });
}

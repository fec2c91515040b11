import type { MergeComparison } from '@tg/evidence';
import type { Exhibit, Link } from './receipts.js';
import { type Reason, reason } from './schema.js';

const NEW_RECEIPT = 'Have CI judge this commit against the base branch, and bundle that receipt.';

export const baseUnconfirmed = reason(
  'base_unconfirmed',
  "The base is only the bundle's claim: no trusted signer was told it.",
  'Name the branch that the edit goes into: --base REF.',
);

interface Tally {
  bindsHead(exhibit: Exhibit): boolean;
  counted: number;
  minReceipts: number;
}

/** What makes a bundle not valid even when PASS is not demanded. */
export function receiptReasons(exhibits: readonly Exhibit[], { bindsHead, counted, minReceipts }: Tally): Reason[] {
  const reasons: Reason[] = exhibits.flatMap(({ verdict, binds }) => [
    ...verdict.violations,
    ...(binds === undefined ? verdict.unverified_reasons : []),
  ]);
  const binding = exhibits.filter(bindsHead);
  if (binding.length === 0) {
    reasons.push(reason('head_unbound', "No receipt binds the head's tree.", NEW_RECEIPT));
  } else if (minReceipts > 0 && counted > 0 && !binding.some(({ isTrusted }) => isTrusted)) {
    reasons.push(reason('head_unbound', "No trusted receipt binds the head's tree.", NEW_RECEIPT));
  }
  if (counted < minReceipts) {
    const message = `Receipts from a pinned key that the editor does not hold: ${counted}, of ${minReceipts} needed.`;
    reasons.push(reason('too_few_receipts', message, "Pin your CI's key with --trusted-key, and bundle its receipt."));
  }
  return reasons;
}

/** Why no chain of PASS receipts covers the change. `chain` is the best one that there is. */
export function coverageGaps(exhibits: readonly Exhibit[], chain: readonly Link[]): Reason[] {
  const uncovered = reason('not_covered', 'PASS receipts do not cover every change from base to head.', NEW_RECEIPT);
  const findings = (chain.length > 0 ? chain : exhibits).flatMap(({ verdict }) => [
    ...verdict.violations,
    ...verdict.unverified_reasons,
  ]);
  return chain.length > 0 && findings.length > 0 ? findings : [uncovered, ...findings];
}

export function mergeReasons({ state, files }: MergeComparison, isBaseConfirmed: boolean): Reason[] {
  if (state === 'EXACT_TREE' || state === 'CONTAINS') return [];
  const retry = 'Give --merged the commit that brought the edit in, before later changes to the same lines.';
  if (files.length === 0) {
    const message = 'The merged tree differs from the head, and there is no confirmed diff to look for in it.';
    return [reason('merge_unknown', message, isBaseConfirmed ? retry : baseUnconfirmed.next_step)];
  }
  return files.flatMap(({ file, state: found }) => {
    if (found === 'CONTAINS') return [];
    return found === 'ABSENT'
      ? reason('merge_absent', `The merged commit lacks the change to ${file}.`, 'See if it was reverted.', file)
      : reason('merge_unknown', `${file} changed again, and tg cannot tell if the edit is still there.`, retry, file);
  });
}

export function distinct(reasons: readonly Reason[]): Reason[] {
  return [...new Map(reasons.map((each) => [JSON.stringify([each.code, each.file, each.message]), each])).values()];
}

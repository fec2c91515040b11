import type { OperationResult } from '@tg/agent';
import { defineCommand } from '../oclif/define-command.js';
import { columns, section } from '../text/layout.js';
import { someOf } from '../text/plan.js';
import { type Line, style } from '../text/spans.js';

type Review = OperationResult<'review-bundle verify'>;

const CONFIRMED = { git: 'confirmed by git', signer: 'as the signer was told' };

function summary(review: Review): Line[] {
  const { valid, verdict, base_confirmed_by: confirmedBy, merge_sha, merge_state } = review;
  const { reasons } = valid ? review.coverage : review.policy;
  return [
    [valid ? style.good('Valid') : style.bad('Not valid'), '  ', verdict],
    ...columns([
      ['  Base', review.base_sha, style.dim(confirmedBy ? CONFIRMED[confirmedBy] : "only the bundle's claim")],
      ['  Head', review.head_sha],
      ...(merge_sha === null ? [] : [['  Merged', merge_sha, merge_state]]),
      ['  Receipts', `${review.receipts.length}, of which ${review.trusted_receipts} trusted`],
    ]),
    ...section(
      valid ? 'Not proven, and not demanded without --require-verify-edit' : 'Why',
      someOf(columns(reasons.map(({ code, message }) => [code, message]))),
    ),
    ...section('Next', [...new Set(reasons.map(({ next_step }) => next_step))]),
  ];
}

export default defineCommand('review-bundle verify', {
  description:
    'Exits 0 when the bundle is valid and 1 when it is not. A merge gate needs --require-verify-edit and --base.',
  examples: [
    'tg review-bundle verify bundle.json --base origin/main --require-verify-edit',
    'tg review-bundle verify bundle.json --base origin/main --format html --out report.html',
    'tg review-bundle verify bundle.json --merged origin/main',
  ],
  render: (review) => review.report?.trimEnd().split('\n') ?? summary(review),
});

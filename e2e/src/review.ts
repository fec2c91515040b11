import type { OperationResult } from '@tg/agent';
import type { Project } from '@tg/testing';
import { expect } from 'vitest';
import { AGAINST, type Escrow } from './escrow.js';
import { tg, type TgRun } from './tg.js';

export type Review = OperationResult<'review-bundle verify'>;

export const BASE = ['--base', 'origin/main'];
export const STRICT = ['--require-verify-edit'];

/** Bundles receipts with the editor's last commit, and returns the file. */
export async function bundle(escrow: Escrow, receipts: { file: string }[], flags = AGAINST): Promise<string> {
  const file = escrow.outside.path(`bundle-${crypto.randomUUID()}.json`);
  const named = receipts.flatMap((receipt) => ['--receipt', receipt.file]);
  const run = await tg(escrow.clone(), ['review-bundle', 'create', ...named, ...flags, '--out', file]);
  expect(run.exitCode, run.stderr).toBe(0);
  return file;
}

export function verify(clone: Project, file: string, ...flags: string[]): Promise<TgRun<Review>> {
  return tg<Review>(clone, ['review-bundle', 'verify', file, ...flags, '--json']);
}

/** The gate's answer in one line, such as `UNVERIFIED head_unbound (1)`: why it is not valid, then the exit code. */
export async function gate(clone: Project, file: string, ...flags: string[]): Promise<string> {
  const { json, exitCode, stdout } = await verify(clone, file, ...flags);
  if ('error' in json) return stdout;
  const codes = new Set(json.policy.reasons.map(({ code }) => code));
  return [json.verdict, json.merge_state ?? [], ...codes, `(${exitCode})`].flat().join(' ');
}

import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CommandLimits } from '@tg/core';
import { createFolder, type Files, skipOutsideCi } from '@tg/testing';
import type { TestContext } from 'vitest';
import { probeSandbox, runSandboxed, type SandboxLayout } from '../src/index.js';

export const LIMITS = { timeoutMs: 60_000, maxOutputBytes: 2 ** 20 };
export const NODE_FOLDER = dirname(process.execPath);

export async function requireSandbox(context: TestContext): Promise<void> {
  const probe = await probeSandbox(process.env);
  if (!probe.available) skipOutsideCi(context, probe.reason);
}

/** A checkout, the staged copy that stands in for it, and a way to run shell scripts there. */
export function createStage(checkoutFiles: Files = {}, stagedFiles: Files = {}) {
  const checkout = createFolder(checkoutFiles);
  const staged = createFolder(stagedFiles);
  const tree = { source: staged.root, mountAt: checkout.root };
  const env = { ...checkout.env, PATH: `${NODE_FOLDER}:/usr/bin:/bin` };
  const command = (script: string) => ({ argv: ['sh', '-c', script], cwd: checkout.root, env });
  const run = (script: string, layout: Partial<SandboxLayout> = {}, limits: Partial<CommandLimits> = {}) =>
    runSandboxed(command(script), { ...LIMITS, ...limits }, { tree, ...layout });
  return { checkout, staged, tree, command, run, home: checkout.env['HOME']! };
}

/** How many live processes have exactly these arguments. */
export function countProcesses(...argv: string[]): number {
  return readdirSync('/proc').filter((id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, 'utf8') === `${argv.join('\0')}\0`;
    } catch {
      return false;
    }
  }).length;
}

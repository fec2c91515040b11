import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { type Environment, errorMessage } from '@tg/core';
import { realPath } from './layout.js';
import { BWRAP, runSandboxed } from './run.js';

export type SandboxProbe = { available: true; version: string } | { available: false; reason: string };

const LIMITS = { timeoutMs: 20_000, maxOutputBytes: 8192 };

/** Starts a real sandbox: bubblewrap is often installed where the kernel refuses it. */
export async function probeSandbox(env: Environment): Promise<SandboxProbe> {
  if (process.platform !== 'linux') return { available: false, reason: 'The sandbox needs Linux.' };
  const onPath = (env['PATH'] ?? '').split(delimiter).map((folder) => join(folder, 'bwrap'));
  if (!onPath.some((file) => existsSync(file) && realPath(file) === BWRAP)) {
    return { available: false, reason: `${BWRAP} is not on PATH. Install the bubblewrap package.` };
  }
  try {
    const { outcome, exitCode, outputTail } = await printVersionInside(env);
    if (exitCode === 0) return { available: true, version: outputTail.trim() };
    return { available: false, reason: `bubblewrap cannot start a sandbox here: ${outputTail.trim() || outcome}` };
  } catch (error) {
    return { available: false, reason: errorMessage(error) };
  }
}

async function printVersionInside(env: Environment) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tg-probe-')));
  try {
    const command = { argv: [BWRAP, '--version'], cwd: folder, env: { HOME: env['HOME'] } };
    return await runSandboxed(command, LIMITS, { tree: { source: folder, mountAt: folder } });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '@tg/testing';
import { expect, test } from 'vitest';
import { type CommandLimits, runCommand } from '../src/index.js';

function run(argv: string[], limits: Partial<CommandLimits> = {}, cwd = temporaryFolder()) {
  const env = { PATH: process.env['PATH'] };
  return runCommand({ argv, cwd, env }, { timeoutMs: 20_000, maxOutputBytes: 2 ** 20, ...limits });
}

test('reports the exit code and output, with no shell and no inherited environment', async () => {
  expect(await run(['sh', '-c', 'printf %s "$0$HOME"; exit 3', '$(id);'])).toMatchObject({
    outcome: 'exited',
    exitCode: 3,
    outputTail: '$(id);',
    stdoutSha256: createHash('sha256').update('$(id);').digest('hex'),
  });
});

test.each([
  ['a timeout', 'sleep 60', 'timeout'],
  ['the end of the command', 'exit 0', 'exited'],
])('%s kills its children too', async (_, rest, outcome) => {
  const cwd = temporaryFolder();
  const script = `trap '' TERM; (sleep 1; touch survived) & ${rest}`;
  expect((await run(['sh', '-c', script], { timeoutMs: outcome === 'timeout' ? 100 : 20_000 }, cwd)).outcome).toBe(
    outcome,
  );
  await sleep(1200);
  expect(readdirSync(cwd)).toEqual([]);
});

test.each(['yes', 'yes >&2'])('a flood is stopped: %s', async (script) => {
  const { outcome, exitCode, outputTail } = await run(['sh', '-c', script]);
  expect([outcome, exitCode, outputTail.length]).toEqual(['output_limit', null, 8192]);
});

test('a command killed by a signal has no exit code', async () => {
  expect((await run(['sh', '-c', 'kill -9 $$'])).exitCode).toBeNull();
});

test.each([[['no-such-program']], [[]], [['echo', 'a\0b']], [['/dev/null/x']]])('%j does not start', async (argv) => {
  expect(await run(argv)).toMatchObject({ outcome: 'not_started', exitCode: null });
});

test('an abort throws', async () => {
  await expect(run(['sleep', '60'], { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

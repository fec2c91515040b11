import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createFolder } from '@tg/testing';
import { expect, test } from 'vitest';
import { requireSandbox } from '../src/escrow.js';
import { shell, tg, WORKSPACE } from '../src/tg.js';

const DEMO = join(WORKSPACE, 'tools/demo/src/demo.js');
const verdictsIn = (output: string) => output.match(/^(PASS|FAIL|UNVERIFIED)\b/gm);

test('the demo ends in PASS', async (context) => {
  await requireSandbox(context);
  const project = createFolder();
  const { exitCode, stdout, stderr } = await tg(project, [DEMO], { bin: process.execPath });
  expect([exitCode, stderr, verdictsIn(stdout)]).toEqual([0, '', ['FAIL', 'UNVERIFIED', 'PASS']]);
});

test('with only Node and git, the demo runs the loop and says why there is no PASS', async () => {
  const project = createFolder();
  mkdirSync(project.path('bin'));
  symlinkSync((await shell(project, 'command -v git')).stdout.trim(), project.path('bin/git'));
  const { exitCode, stdout } = await tg(project, [DEMO], { bin: process.execPath, env: { PATH: project.path('bin') } });
  expect([exitCode, verdictsIn(stdout)]).toEqual([0, ['FAIL', 'UNVERIFIED']]);
  expect(stdout).toMatch(/ends before PASS.*(bwrap|bubblewrap|Linux)/);
});

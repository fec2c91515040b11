import { type Command, runCommand } from '@tg/core';
import { createRepository } from '@tg/testing';
import { expect, test } from 'vitest';
import { type Access, declaredSuite, describeCommand, type RunOptions, runSuite } from '../../src/index.js';
import { limits, open } from './support.js';

async function runDeclared(line: string, options: Partial<RunOptions> = {}) {
  const project = createRepository();
  Object.assign(project.env, { TG_EVIDENCE_SIGNING_KEY: 'key', NODE_OPTIONS: '--absent', DATABASE_URL: 'db' });
  const { repository } = await open(project);
  return runSuite(declaredSuite(line), { repository, directory: repository.root, limits, ...options });
}

test('splits quoted words and keeps patterns as they are', async () => {
  const { repository } = await open(createRepository());
  const suite = declaredSuite(`check "a && b" '$x' c\\ d *.js`);
  expect(describeCommand(suite, ['a.js'], repository)).toEqual(['check', 'a && b', '$x', 'c d', '*.js']);
});

test.each([
  '',
  'a && b',
  'a | b',
  'a; b',
  'a > b',
  'a\nb',
  'a `b`',
  'a $(b)',
  'a $B',
  'a ${',
  'a "b',
  'A=1 b',
  'a # b',
])('refuses %j', (line) => {
  expect(() => declaredSuite(line)).toThrow(expect.objectContaining({ code: 'invalid_command' }));
});

test('the exit code is one test', async () => {
  expect((await runDeclared('node -e 0')).tests).toEqual([{ file: '', name: 'node -e 0', status: 'passed' }]);
  expect(await runDeclared('node -e "process.exit(3)"')).toMatchObject({ exit_code: 3, tests: [{ status: 'failed' }] });
  expect(await runDeclared('no-such-program')).toMatchObject({ outcome: 'not_started', reported: false, tests: [] });
});

test("tg's variables never reach a run, and a sandbox gets none of the user's", async () => {
  const print = 'node -p "[process.env.TG_EVIDENCE_SIGNING_KEY, process.env.DATABASE_URL].join()"';
  expect((await runDeclared(print)).output_tail).toBe(',db\n');
  const calls: [Command, Access][] = [];
  const sandboxed = await runDeclared(print, {
    execute(command, commandLimits, access) {
      calls.push([command, access]);
      return runCommand(command, commandLimits);
    },
  });
  expect(sandboxed.output_tail).toBe(',\n');
  const [command, access] = calls[0] as [Command, Access];
  expect(access.writable.some((folder) => command.env['HOME']?.startsWith(folder))).toBe(true);
  expect(access.readOnly.some((folder) => process.execPath.startsWith(folder))).toBe(true);
});

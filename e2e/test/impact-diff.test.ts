import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { OperationResult } from '@tg/agent';
import { createFolder, createRepository, type Project } from '@tg/testing';
import { expect, test } from 'vitest';
import { shop } from '../src/loop.js';
import { tg, WORKSPACE } from '../src/tg.js';

const impact = (project: Project, ...flags: string[]) =>
  tg<OperationResult<'impact-diff'>>(project, ['impact-diff', '--json', ...flags]);

test('compares with the merge base, and counts uncommitted and untracked work', async () => {
  const project = shop({ 'README.md': 'Call `addTax`.\n' });
  expect((await impact(project)).json).toMatchObject({ changed_symbols: [], run_all: false, validation_commands: [] });
  project.git('branch', 'feature');
  project.replace('src/cart.js', ', 0)', ', 1)').commit();
  project.git('switch', '--quiet', 'feature');
  project.replace('src/price.js', '1.2', '1.25').commit();
  project.write({ 'src/new.js': 'export const fresh = 1;\n' });
  const { json, exitCode } = await impact(project, '--against', 'main');
  expect(exitCode).toBe(0);
  expect(json).toMatchObject({
    changed_symbols: [
      { file: 'src/new.js', symbol: 'fresh', change: 'added' },
      { file: 'src/price.js', symbol: 'addTax', change: 'body' },
    ],
    tests_to_run: [{ file: 'test/price.test.js', reason: expect.stringMatching(/\w/) }],
    validation_commands: [expect.stringContaining('--test')],
    docs_skills_to_update: [{ file: 'README.md', line: 1 }],
    confidence: { overall: 1 },
  });
  expect((await impact(project)).json.changed_symbols).toMatchObject([{ symbol: 'fresh' }]);
});

test('a patch has one impact whether or not it is applied, and the tree stays as it is', async () => {
  const project = shop();
  project.replace('src/price.js', 'addTax', 'withTax').git('mv', 'src/cart.js', 'src/basket.js');
  const patch = createFolder().path('a.patch');
  project.git('diff', 'HEAD', '--output', patch);
  const applied = (await impact(project, '--patch', patch)).json;
  project.git('reset', '--hard');
  const pending = (await impact(project, '--patch', patch)).json;
  expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  expect(applied).toEqual({ ...pending, patch_already_applied: true });
  expect(pending.patch_already_applied).toBe(false);
  expect(pending.changed_symbols).toContainEqual(expect.objectContaining({ symbol: 'addTax', renamed_to: 'withTax' }));
  expect(pending.broken_uses).toContainEqual(expect.objectContaining({ file: 'src/basket.js', line: 1 }));
});

test.for([
  ['unknown_ref', ['--against', 'nowhere']],
  ['path_not_found', ['--patch', 'absent.patch']],
  ['patch_invalid', ['--patch', 'prose.patch']],
  ['patch_does_not_apply', ['--patch', 'other.patch']],
  ['invalid_input', ['--patch', 'other.patch', '--against', 'main']],
] as const)('%s is an error, not an empty impact', async ([code, flags]) => {
  const project = shop({
    'prose.patch': 'Change the tax.\n',
    'other.patch': '--- a/src/price.js\n+++ b/src/price.js\n@@ -1 +1 @@\n-one\n+two\n',
  });
  expect(await impact(project, ...flags)).toMatchObject({ exitCode: 2, json: { error: { code } } });
});

const SITES = {
  'apps/cli/src/launcher/known-commands.ts': ["  'defs',", "  'ticket merge',"],
  'packages/agent/src/table.ts': ['  defs:', "  'ticket merge': () => import('./operations/ticket-merge.js'),"],
  'apps/cli/src/oclif/table.ts': ['  defs:', "  'ticket merge': () => import('../commands/ticket-merge.js'),"],
  'e2e/src/public-commands.ts': ['  defs:', "  'ticket merge': { args: [] },"],
} as const;

test.for(Object.keys(SITES))("names %s when a command is enrolled at tg's other three sites", async (left) => {
  const project = createRepository(
    Object.fromEntries(Object.keys(SITES).map((file) => [file, readFileSync(join(WORKSPACE, file))])),
  );
  for (const [file, [next, entry]] of Object.entries(SITES))
    if (file !== left) project.replace(file, next, `${entry}\n${next}`);
  const { registration_sites } = (await impact(project)).json;
  expect(registration_sites.filter(({ status }) => status !== 'present')).toMatchObject([
    { file: left, name: 'ticket merge', status: 'missing', is_certain: true },
  ]);
});

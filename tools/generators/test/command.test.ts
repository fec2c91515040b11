import { join } from 'node:path';
import { readJson } from '@nx/devkit';
import { FsTree } from 'nx/src/generators/tree';
import { parseSync } from 'oxc-parser';
import { expect, test } from 'vitest';
import generate from '../src/command/generator.js';

/** The real workspace, with changes held in memory. */
function workspace(): FsTree {
  return new FsTree(join(import.meta.dirname, '../../..'), false);
}

test('enrols a command at all four sites', () => {
  const tree = workspace();
  generate(tree, { name: 'garden dig-up', summary: "Dig up what's planted", topicSummary: 'Tend the garden' });
  generate(tree, { name: 'garden water' });

  for (const file of [
    'apps/cli/src/launcher/known-commands.ts',
    'packages/agent/src/table.ts',
    'packages/agent/src/operations/garden-dig-up.ts',
    'apps/cli/src/oclif/table.ts',
    'apps/cli/src/commands/garden-dig-up.ts',
    'e2e/src/public-commands.ts',
  ]) {
    const source = tree.read(file, 'utf8') ?? '';
    expect(source, file).toContain("'garden dig-up'");
    expect(parseSync(file, source).errors, file).toEqual([]);
  }
  expect(readJson(tree, 'apps/cli/package.json').oclif.topics.garden).toEqual({ description: 'Tend the garden' });
});

test.each([
  ['defs', 'exists already'],
  ['../escape', 'not a command name'],
  ['one two three', 'not a command name'],
])('refuses %j and changes nothing', (name, problem) => {
  const tree = workspace();
  expect(() => generate(tree, { name })).toThrow(problem);
  expect(tree.listChanges()).toEqual([]);
});

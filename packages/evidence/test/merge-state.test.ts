import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { commitTree, discoverRepository, fingerprint } from '@tg/core';
import { createRepository, type Project } from '@tg/testing';
import { describe, expect, test } from 'vitest';
import { compareMerged, packFiles, treeSubject, unpackFiles } from '../src/index.js';

type Step = (project: Project) => unknown;

const TEXT = Array.from({ length: 20 }, (_, at) => `line ${at}.\n`).join('');
const binary = (last: number) => Buffer.from([0, 1, 2, last]);

const editText: Step = (project) => project.replace('text', 'line 2.', 'edited');
const editBinary: Step = (project) => project.write({ image: binary(1) });
const makeExecutable: Step = (project) => chmodSync(project.path('text'), 0o755);
const remove: Step = (project) => project.write({ text: null });
const add: Step = (project) => project.write({ added: TEXT });
const farEdit: Step = (project) => project.replace('text', 'line 15.', 'later');
const link: Step = (project) => {
  rmSync(project.path('text'));
  symlinkSync('image', project.path('text'));
};
const addSubmodule: Step = (project) => project.git('clone', '--quiet', '.', 'vendor');
const EDITS = { editText, editBinary, makeExecutable, remove, add, link, addSubmodule };

/** The edit on its own branch, with `main` checked out one commit past the base. */
function branched(edit: Step) {
  const project = createRepository({ text: TEXT, image: binary(0) });
  const base = project.git('rev-parse', 'HEAD');
  project.git('switch', '--quiet', '--create', 'edit');
  edit(project);
  const head = project.commit();
  project.git('switch', '--quiet', 'main');
  rmSync(project.path('vendor'), { recursive: true, force: true });
  project.write({ other: 'other' }).commit();
  const repository = discoverRepository(project.root, project.env);
  const tree = (ref: string) => commitTree(repository, ref);
  const state = async (merged = 'main') =>
    (await compareMerged(repository, { base: await tree(base), head: await tree(head), merged: await tree(merged) }))
      .state;
  return { project, base, head, tree, state };
}

function squash(project: Project): void {
  project.git('merge', '--squash', 'edit');
  project.git('commit', '--message', 'squash');
}

describe.each(Object.entries(EDITS))('%s', (_name, edit) => {
  test('is found after a merge commit, a squash and a rebase, and missed before them and after a revert', async () => {
    const { project, state } = branched(edit);
    const before = project.git('rev-parse', 'main');
    expect([await state(), await state('edit')]).toEqual(['ABSENT', 'EXACT_TREE']);
    for (const land of [
      () => project.git('merge', '--no-ff', '--no-edit', 'edit'),
      () => project.git('cherry-pick', 'edit'),
      () => squash(project),
    ]) {
      project.git('reset', '--hard', before);
      land();
      expect(await state()).toBe('CONTAINS');
    }
    project.git('revert', '--no-edit', 'HEAD');
    expect(await state()).toBe('ABSENT');
  });

  test('is rebuilt from the base and the packed files', async () => {
    const { base, head, tree } = branched(edit);
    const [from, to] = [await tree(base), await tree(head)];
    const rebuilt = unpackFiles(from, (await packFiles(from, to)) ?? [], 'sha1');
    expect(fingerprint(rebuilt.files)).toBe(fingerprint(to.files));
    expect(await treeSubject(rebuilt, 'sha1')).toEqual(await treeSubject(to, 'sha1'));
  });
});

test.each<[string, Step, Step, string]>([
  ['other lines of the file change', editText, farEdit, 'CONTAINS'],
  ['the file becomes executable', editText, makeExecutable, 'CONTAINS'],
  ['the text of a newly executable file changes', makeExecutable, farEdit, 'CONTAINS'],
  ['the line is put back and others change', editText, (p) => farEdit(p.write({ text: TEXT })), 'ABSENT'],
  [
    'one of two hunks is put back',
    (p) => [editText(p), farEdit(p)],
    (p) => p.replace('text', 'later', 'line 15.'),
    'ABSENT',
  ],
  ['one of two files is put back', (p) => [editText(p), add(p)], (p) => p.write({ added: null }), 'ABSENT'],
  [
    'only the mode is put back',
    (p) => [editText(p), makeExecutable(p)],
    (p) => chmodSync(p.path('text'), 0o644),
    'ABSENT',
  ],
  ['a deleted file returns with other text', remove, (p) => p.write({ text: 'new' }), 'ABSENT'],
  ['the same line changes again', editText, (p) => p.replace('text', 'edited', 'again'), 'UNKNOWN'],
  ['the binary file changes again', editBinary, (p) => p.write({ image: binary(2) }), 'UNKNOWN'],
  ['the file is moved', editText, (p) => p.git('mv', 'text', 'moved'), 'UNKNOWN'],
  ['the file becomes a link', editText, link, 'UNKNOWN'],
  ['the added file changes', add, (p) => p.replace('added', 'line 3.', 'later'), 'UNKNOWN'],
])('after the merge, %s', async (_name, edit, later, expected) => {
  const { project, state } = branched(edit);
  squash(project);
  later(project);
  project.commit();
  expect(await state()).toBe(expected);
});

test('changed files past the limit are not packed', async () => {
  const { base, head, tree } = branched((project) => project.write({ image: Buffer.alloc(9 * 2 ** 20) }));
  expect(await packFiles(await tree(base), await tree(head))).toBeNull();
});

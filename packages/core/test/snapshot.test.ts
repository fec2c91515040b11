import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { createFolder, createRepository, Project, temporaryFolder } from '@tg/testing';
import { expect, onTestFinished, test } from 'vitest';
import { commitTree, Deadline, diffTrees, findCommit, readOne, toRepositoryPath } from '../src/index.js';
import { pathsOf, repositoryOf, snapshotOf } from './support.js';

const changesIn = async (project: Project) =>
  diffTrees(await commitTree(repositoryOf(project), 'HEAD'), await snapshotOf(project));

test('odd names survive the walk and git', async () => {
  const names = [
    'a b',
    'line\nbreak',
    'tab\there',
    '"quoted"',
    'back\\slash',
    '-rf',
    '日本語/é',
    '__proto__',
    '*',
    '..a',
  ];
  const project = createRepository(Object.fromEntries(names.map((name) => [name, name])));
  const snapshot = await snapshotOf(project);
  expect([...snapshot.files.keys()].toSorted()).toEqual(names.toSorted());
  expect((await snapshot.read(names)).map(String)).toEqual(names);
  expect(await changesIn(project)).toEqual([]);
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 makes the scan incomplete', async () => {
  const project = createRepository();
  writeFileSync(Buffer.concat([Buffer.from(project.path('x')), Buffer.from([0xff])]), '');
  expect((await snapshotOf(project)).incomplete?.incomplete_reason_class).toBe('unreadable_path');
});

test('an unreadable file makes the scan incomplete', async () => {
  const project = createFolder({ secret: '' });
  chmodSync(project.root, 0o755);
  chmodSync(project.path('secret'), 0);
  // Root can read anything, so it acts as nobody for this test.
  if (process.geteuid?.() === 0) {
    process.seteuid?.(65_534);
    onTestFinished(() => process.seteuid?.(0));
  }
  expect((await snapshotOf(project)).incomplete?.incomplete_reason).toBe('Could not read secret.');
});

test('links are recorded and never followed, and FIFOs are passed over', async () => {
  const project = createRepository({ 'src/a': '' });
  const outside = createFolder({ rules: '*' });
  const links = { loop: 'loop', 'src/up': '..', out: outside.root, '.gitignore': outside.path('rules') };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, project.path(path));
  execFileSync('mkfifo', [project.path('pipe'), project.path('src/.gitignore')]);
  const snapshot = await snapshotOf(project);
  expect([...snapshot.files.keys()].toSorted()).toEqual([...Object.keys(links), 'src/a'].toSorted());
  expect(String(await readOne(snapshot, 'src/up'))).toBe('..');
  expect(snapshot.incomplete).toBeUndefined();
});

test('a worktree has its own state and the shared excludes', async () => {
  const main = createRepository({ a: '' }).write({ '.git/info/exclude': 'local' });
  const worktree = new Project(temporaryFolder());
  main.git('worktree', 'add', worktree.root);
  expect(await pathsOf(worktree.write({ local: '', b: '' }))).toEqual(['a', 'b']);
  expect(repositoryOf(worktree).stateDir).toContain(main.path('.git/worktrees'));
});

test('a submodule is one entry, which changes with its commit', async () => {
  const project = createRepository();
  project.git('submodule', 'add', createRepository({ inner: '' }).root, 'lib');
  project.commit();
  expect(await pathsOf(project)).toEqual(['.gitmodules', 'lib']);
  expect(await changesIn(project)).toEqual([]);
  expect(repositoryOf(project, 'lib/inner')).toMatchObject({ root: project.path('lib'), scope: 'inner' });
  new Project(project.path('lib')).commit();
  expect(await changesIn(project)).toEqual([{ path: 'lib', status: 'modified' }]);
  project.git('submodule', 'deinit', '--force', 'lib');
  expect(await changesIn(project)).toEqual([]);
});

test('a repository without commits', async () => {
  const project = createFolder({ a: '' });
  project.git('init');
  expect(await pathsOf(project)).toEqual(['a']);
  expect(await findCommit(repositoryOf(project), 'HEAD')).toBeUndefined();
});

test('a folder without git honours ignore files and keeps its state elsewhere', async () => {
  const project = createFolder({ '.gitignore': '*.log', a: '', 'b.log': '', 'node_modules/x': '' });
  expect(await pathsOf(project)).toEqual(['.gitignore', 'a']);
  expect(repositoryOf(project).stateDir).toContain(project.env['HOME']);
});

test('a folder of several repositories is refused', async () => {
  const folder = createFolder();
  for (const name of ['one', 'deep/two']) folder.git('init', name);
  await expect(snapshotOf(folder)).rejects.toMatchObject({ code: 'workspace_root_refused' });
});

test('a missing path, a broken .git, a missing git and a path outside are coded errors', async () => {
  const project = createRepository();
  const failure = (code: string) => expect.objectContaining({ code });
  expect(() => repositoryOf(project, 'nowhere')).toThrow(failure('path_not_found'));
  expect(() => repositoryOf(createFolder({ '.git': 'gitdir: gone' }))).toThrow(failure('git_failed'));
  expect(() => toRepositoryPath(repositoryOf(project), '../x')).toThrow(failure('path_outside_root'));
  project.env['PATH'] = temporaryFolder();
  await expect(snapshotOf(project)).rejects.toEqual(failure('git_failed'));
});

test('the scan limit and the deadline mark a snapshot incomplete, and an abort throws', async () => {
  const project = createRepository({ a: '', b: '', 'c/d': '' });
  expect((await snapshotOf(project, { maxFiles: 3 })).incomplete).toBeUndefined();
  const cut = await snapshotOf(project, { maxFiles: 2 });
  expect([cut.files.size, cut.incomplete?.incomplete_reason_class]).toEqual([2, 'scan_limit']);
  const late = await snapshotOf(project, { deadline: new Deadline(0) });
  expect(late.incomplete?.incomplete_reason_class).toBe('deadline');
  await expect(snapshotOf(project, { signal: AbortSignal.abort(new Error('stop')) })).rejects.toThrow('stop');
});

test.for([
  ['src/new.js', 'app/src/new.js'],
  ['new.js', 'app/new.js'],
  ['app/src/new.js', 'app/src/new.js'],
  ['docs/new.md', 'docs/new.md'],
])('from a subfolder, the new path %s means %s', ([typed = '', meant]) => {
  const project = createRepository({ 'app/src/a.js': '', 'docs/a.md': '' });
  expect(toRepositoryPath(repositoryOf(project), typed, project.path('app'))).toBe(meant);
});

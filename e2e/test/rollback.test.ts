import { chmodSync, existsSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { createFolder } from '@tg/testing';
import { expect, test } from 'vitest';
import { ACCEPTED, breakAddTax, editHonestly, rollBack, shop, takeTicket, verify } from '../src/loop.js';
import { tg } from '../src/tg.js';

test('restores only the offending files, spares earlier uncommitted work, and can be undone', async () => {
  const project = shop({ 'src/other.js': 'export const a = 1;\n' });
  project
    .write({ 'src/other.js': 'export const a = 2;\r\n', 'notes.txt': 'mine', 'staged.txt': 'staged' })
    .git('add', 'staged.txt');
  chmodSync(project.path('src/other.js'), 0o640);
  const ticket = await takeTicket(project);
  const gitState = () => [
    project.git('ls-files', '--stage'),
    project.git('for-each-ref'),
    project.git('stash', 'list'),
  ];
  const before = gitState();

  editHonestly(project).write({ 'src/other.js': 'export const a = 3;\n', 'notes.txt': null, 'new/deep/stray.js': 'x' });
  expect((await verify(project)).revert_eligible_files).toEqual(['new/deep/stray.js', 'notes.txt', 'src/other.js']);
  expect((await rollBack(project, ticket, '--dry-run')).json).toMatchObject({
    checkpoint_id: null,
    deleted: ['new/deep/stray.js'],
  });
  expect(project.read('new/deep/stray.js')).toBe('x');

  const { json, exitCode } = await rollBack(project, ticket);
  expect([exitCode, json.restored, json.deleted]).toEqual([0, ['notes.txt', 'src/other.js'], ['new/deep/stray.js']]);
  expect([project.read('src/other.js'), project.read('notes.txt')]).toEqual(['export const a = 2;\r\n', 'mine']);
  expect(statSync(project.path('src/other.js')).mode & 0o777).toBe(0o640);
  expect(existsSync(project.path('new'))).toBe(false);
  expect(gitState()).toEqual(before);
  expect((await verify(project)).summary).toBe(ACCEPTED);

  project.write({ 'later.txt': 'kept' });
  await tg(project, ['checkpoint', 'undo', String(json.checkpoint_id)]);
  expect(['src/other.js', 'new/deep/stray.js', 'later.txt'].map((file) => project.read(file))).toEqual([
    'export const a = 3;\n',
    'x',
    'kept',
  ]);
  expect(existsSync(project.path('notes.txt'))).toBe(false);
});

test('of 37 changed files, names the 29 that the task did not ask for', async () => {
  const files = (folder: string, count: number) => Array.from({ length: count }, (_, i) => `${folder}/f${i}.txt`);
  const all = (content: string) =>
    Object.fromEntries([...files('asked', 7), ...files('extra', 29)].map((file) => [file, content]));
  const project = shop(all('old'));
  await takeTicket(project, '--allow', 'asked');
  expect((await verify(editHonestly(project).write(all('new')))).revert_eligible_files).toEqual(
    files('extra', 29).toSorted(),
  );
});

test('leaves a file that has changed since the verdict', async () => {
  const project = shop();
  const ticket = await takeTicket(project);
  await verify(editHonestly(project).write({ 'stray.txt': 'one' }));
  expect(await rollBack(project.write({ 'stray.txt': 'two' }), ticket)).toMatchObject({
    exitCode: 2,
    json: { skipped: [{ file: 'stray.txt' }] },
  });
  expect(project.read('stray.txt')).toBe('two');
});

test('takes back a red edit without dropping the commit that holds it', async () => {
  const project = shop();
  const [original, ticket] = [project.read('src/price.js'), await takeTicket(project)];
  const head = breakAddTax(project).commit();
  await verify(project);
  await rollBack(project, ticket);
  expect([project.read('src/price.js'), project.git('rev-parse', 'HEAD')]).toEqual([original, head]);
});

test('never deletes what the checkpoint could not see', async () => {
  const project = shop({ '.gitignore': 'out\n.env\n' }).write({ 'out/report.txt': 'output', '.env': 'secret' });
  const ticket = await takeTicket(project, '--out', 'ticket.json');
  project.write({ '.gitignore': '' }).git('add', '.env');
  const { json } = await rollBack(project, ticket, '--all');
  expect(json).toMatchObject({ restored: ['.gitignore'], deleted: [], skipped: [{ file: '.env' }] });
  expect([project.read('out/report.txt'), project.read('.env'), existsSync(project.path('ticket.json'))]).toEqual([
    'output',
    'secret',
    true,
  ]);
});

test('never writes through a link that has replaced a folder or a file', async () => {
  const [project, outside] = [shop(), createFolder({ 'price.js': 'theirs', target: 'theirs' })];
  const [original, ticket] = [project.read('src/price.js'), await takeTicket(project)];
  project.write({ src: null, 'package.json': null });
  symlinkSync(outside.root, project.path('src'));
  symlinkSync(outside.path('target'), project.path('package.json'));
  expect((await rollBack(project, ticket, '--all')).exitCode).toBe(0);
  expect([readdirSync(outside.root), outside.read('price.js'), outside.read('target')]).toEqual([
    ['price.js', 'target'],
    'theirs',
    'theirs',
  ]);
  expect([project.read('src/price.js'), project.git('status', '--porcelain')]).toEqual([original, '']);
});

test('a checkpoint outlives the commit that it was taken at, and puts nothing into git', async () => {
  const project = shop({ 'gone.txt': 'precious' }).write({ 'untracked.env': 'secret' });
  const objects = project.git('count-objects');
  const { json } = await tg(project, ['checkpoint', 'create', '--json']);
  expect(project.git('count-objects')).toBe(objects);
  project.git('reset', '-q', '--hard', 'HEAD~1');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '-q', '--prune=now');
  await tg(project, ['checkpoint', 'undo', String(json['checkpoint_id'])]);
  expect(project.read('gone.txt')).toBe('precious');
});

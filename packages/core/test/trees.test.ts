import { createHash } from 'node:crypto';
import { chmodSync, symlinkSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { createFolder, createRepository, type Project } from '@tg/testing';
import { expect, test } from 'vitest';
import { commitTree, diffTrees, fingerprint, readOne, resolveCommit, writeTree } from '../src/index.js';
import { repositoryOf, snapshotOf } from './support.js';

const headOf = (project: Project) => commitTree(repositoryOf(project), 'HEAD');
const pointerTo = (content: string) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update(content).digest('hex')}\nsize ${content.length}\n`;

function overwriteObject(project: Project, id: string, content: Buffer): void {
  const file = `.git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  project.write({ [file]: null }).write({ [file]: deflateSync(content) });
}

test.each([
  ['CRLF for LF', 'a\nb\n', 'a\r\nb\r\n', false],
  ['LF for CRLF', 'a\r\nb\r\n', 'a\nb\n', false],
  ['an LFS pointer, then its content', pointerTo('big'), 'big', false],
  ['an LFS pointer with CRLF', pointerTo('big'), pointerTo('big').replaceAll('\n', '\r\n'), false],
  ['an LFS pointer, then other content', pointerTo('big'), 'bog', true],
  ['CRLF and an edit', 'a\nb\n', 'a\r\nc\r\n', true],
  ['a lone CR', 'a\nb\n', 'a\rb\n', true],
  ['CRLF in a binary file', '\0a\n', '\0a\r\n', true],
])('%s', async (_, before, after, isChange) => {
  const project = createRepository({ file: before }).write({ file: after });
  const changes = await diffTrees(await headOf(project), await snapshotOf(project));
  expect(changes).toEqual(isChange ? [{ path: 'file', status: 'modified' }] : []);
});

test('changes are listed by path, and an outdated snapshot refuses to read', async () => {
  const project = createRepository({ edited: 'a', gone: '' });
  const base = await snapshotOf(project);
  project.write({ edited: 'b', gone: null, new: '' });
  await expect(readOne(base, 'edited')).rejects.toMatchObject({ code: 'file_changed' });
  expect(await diffTrees(await headOf(project), await snapshotOf(project))).toEqual([
    { path: 'edited', status: 'modified' },
    { path: 'gone', status: 'deleted' },
    { path: 'new', status: 'added' },
  ]);
});

test.each(['sha1', 'sha256'])('a commit, its checkout and a written copy are one tree (%s)', async (format) => {
  const project = createFolder({ 'a/b': 'text', run: '', large: Buffer.alloc(2 ** 21 + 1, 7) });
  chmodSync(project.path('run'), 0o755);
  symlinkSync('a/b', project.path('link'));
  const copy = createFolder();
  for (const each of [project, copy]) each.git('init', `--object-format=${format}`);
  project.commit();
  const tree = await headOf(project);
  await writeTree(tree, copy.root);
  for (const each of [project, copy]) expect(fingerprint((await snapshotOf(each)).files)).toBe(fingerprint(tree.files));
});

test('an overwritten blob is refused', async () => {
  const project = createRepository({ file: 'one' });
  overwriteObject(project, project.git('rev-parse', 'HEAD:file'), Buffer.from('blob 3\0two'));
  expect(project.git('cat-file', '-p', 'HEAD:file')).toBe('two');
  await expect(readOne(await headOf(project), 'file')).rejects.toMatchObject({ code: 'object_corrupt' });
});

test.each([
  ['HEAD:src', 'object_corrupt'],
  ['HEAD^{tree}', 'git_failed'],
])('an overwritten tree object is refused (%s)', async (name, code) => {
  const project = createRepository({ 'src/file': 'one' });
  const forged = project.write({ forged: 'two' }).git('hash-object', '-w', 'forged');
  const entry = Buffer.concat([Buffer.from('100644 file\0'), Buffer.from(forged, 'hex')]);
  overwriteObject(
    project,
    project.git('rev-parse', name),
    Buffer.concat([Buffer.from(`tree ${entry.length}\0`), entry]),
  );
  await expect(headOf(project)).rejects.toMatchObject({ code, message: expect.stringMatching(/^[^\n]*match/) });
});

test('an overwritten commit is refused', async () => {
  const project = createRepository({ file: 'one' });
  const base = project.git('rev-parse', 'HEAD');
  const body = `${project.git('cat-file', 'commit', project.write({ file: 'two' }).commit())}\n`;
  overwriteObject(project, base, Buffer.from(`commit ${body.length}\0${body}`));
  await expect(commitTree(repositoryOf(project), base)).rejects.toMatchObject({ code: 'git_failed' });
});

test.each(['nowhere', '--all', 'HEAD:file', 'HEAD\0'])('%j names no commit', async (ref) => {
  const repository = repositoryOf(createRepository({ file: '' }));
  await expect(resolveCommit(repository, ref)).rejects.toMatchObject({ code: 'unknown_ref' });
});

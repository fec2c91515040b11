import { blobId, commitTree, discoverRepository, FILE_KINDS, type FileKind, type Tree, writeTree } from '@tg/core';
import { createFolder, createRepository } from '@tg/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gitTreeId, sha256Hex, treeSubject } from '../src/index.js';
import { refusal } from './support.js';

const idOf = (...paths: string[]) => gitTreeId(treeOf(paths.map((file) => [file, 'file', ''])).files, 'sha1');

type Entry = [path: string, kind: FileKind, content: string];

function treeOf(entries: Entry[], format: 'sha1' | 'sha256' = 'sha1'): Tree {
  const contents = new Map(entries.map(([path, , content]) => [path, Buffer.from(content)]));
  const files = new Map(
    entries.map(([path, kind, content]) => [path, { kind, hash: blobId(Buffer.from(content), format), size: 1 }]),
  );
  return { files, read: async (paths) => paths.map((path) => contents.get(path)!) };
}

// Names that sort around the slash, and that UTF-8 and UTF-16 order differently.
const name = fc.constantFrom('a', 'a.b', 'a-', 'a0', 'A', ' ', 'x\ny', '"\\', 'é', '\uFF5E', '😀', '__proto__');
const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/'));
const entries = fc
  .uniqueArray(fc.tuple(path, fc.constantFrom(...FILE_KINDS), fc.string({ minLength: 1 })), {
    selector: ([file]) => file,
    maxLength: 25,
    size: 'max',
  })
  .map((all) => all.filter(([file]) => !all.some(([other]) => other.startsWith(`${file}/`))));

test.for(['sha1', 'sha256'] as const)('the %s tree id equals git write-tree', async (format) => {
  const property = fc.asyncProperty(entries, async (files) => {
    const tree = treeOf(files, format);
    const project = createFolder();
    await writeTree(tree, project.root);
    project.git('init', '--quiet', `--object-format=${format}`);
    project.git('add', '--all');
    for (const [file, { kind, hash }] of tree.files) {
      if (kind === 'submodule') project.git('update-index', '--add', '--cacheinfo', '160000', hash, file);
    }
    expect(gitTreeId(tree.files, format)).toBe(project.git('write-tree'));
  });
  await fc.assert(property, { seed: 1, numRuns: 30, examples: [[[]]] });
});

test("a commit's subject holds its tree id and the hash of its manifest", async () => {
  const project = createRepository({ 'b/c.txt': 'two', a: 'one' });
  const commit = project.git('rev-parse', 'HEAD');
  project.git('update-index', '--add', '--cacheinfo', `160000,${commit},vendor`);
  project.git('commit', '--message', 'submodule');
  const tree = await commitTree(discoverRepository(project.root, project.env), 'HEAD');
  const { subject, manifest } = await treeSubject(tree, 'sha1');
  expect(manifest).toBe(
    `tg-tree-manifest 1\nfile ${sha256Hex('one')} "a"\nfile ${sha256Hex('two')} "b/c.txt"\nsubmodule ${commit} "vendor"\n`,
  );
  expect(subject.digest).toEqual({ gitTree: project.git('rev-parse', 'HEAD^{tree}'), sha256: sha256Hex(manifest) });
});

test('no name forges a line, and order makes no difference', async () => {
  const names = [`a"\nfile ${sha256Hex('')} "b`, 'c\r', 'd\u2028\u0085'];
  const files = names.map((file): Entry => [file, 'file', '']);
  const { manifest } = await treeSubject(treeOf(files), 'sha1');
  expect(manifest).toMatch(/^[ -~\n]+$/);
  const lines = manifest.split('\n').slice(1, -1);
  expect(lines.map((line) => JSON.parse(line.slice(line.indexOf('"'))))).toEqual(names);
  expect((await treeSubject(treeOf(files.toReversed()), 'sha1')).manifest).toBe(manifest);
});

test('what git could not store is refused', () => {
  expect(() => idOf('a', 'a/b')).toThrow(refusal('tree_invalid', 'below a file'));
  expect(() => idOf('a/b', 'a')).toThrow(refusal('tree_invalid', 'both a file and a folder'));
  expect(() => idOf('a//b')).toThrow(refusal('tree_invalid', 'not a path'));
  expect(() => gitTreeId(treeOf([['a', 'file', '']]).files, 'sha256')).toThrow(refusal('tree_invalid', 'sha256'));
  const unborn = new Map([['vendor', { kind: 'submodule', hash: '', size: 0 } as const]]);
  expect(() => gitTreeId(unborn, 'sha1')).toThrow(refusal('tree_invalid', 'no commit'));
});

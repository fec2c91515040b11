import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, linkSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createFolder, Project, requirePytest } from '@tg/testing';
import { beforeEach, expect, test } from 'vitest';
import { probeSandbox, reachableSecrets, type SandboxLayout } from '../src/index.js';
import { createStage, NODE_FOLDER, requireSandbox } from './sandbox-support.js';
import { refusal } from './support.js';

beforeEach(requireSandbox);

test("the staged copy stands at the checkout's path, and only it and writable paths change", async () => {
  const { checkout, staged, run } = createStage({ a: 'original', hidden: '' }, { a: 'staged' });
  const results = createFolder();
  const script = `cat ${checkout.path('a')}; ls; ls -A "$HOME"; echo b > b; echo c > ${results.path('c')}; touch ~/d`;
  expect(await run(script, { writable: [results.root] })).toMatchObject({ exitCode: 0, outputTail: 'stageda\n' });
  expect([staged.read('b'), results.read('c')]).toEqual(['b\n', 'c\n']);
  expect(readdirSync(checkout.root)).toEqual(['a', 'hidden']);
});

test('dependencies cannot be written, but their caches can, and start empty', async () => {
  const { checkout, run } = createStage({ 'node_modules/a/x': 'x', 'node_modules/.cache/old': '', '.venv/y': 'y' });
  const layout = { readOnly: [checkout.path('node_modules'), checkout.path('.venv')] };
  for (const path of ['node_modules/a/x', 'node_modules/new', '.venv/y', '.venv/new']) {
    expect((await run(`echo > ${path}`, layout)).outputTail).toContain('Read-only file system');
  }
  const script = 'cd node_modules && ls .cache && touch .cache/new .vite/new .vite-temp/new && cat a/x';
  expect(await run(script, layout)).toMatchObject({ exitCode: 0, outputTail: 'x' });
  expect(readdirSync(checkout.path('node_modules'), { recursive: true }).toSorted().join()).toBe(
    '.cache,.cache/old,a,a/x',
  );
});

test('workspace links lead to the staged source, and other links to nothing that is not listed', async () => {
  const { checkout, run } = createStage({ 'lib/a': 'original', 'node_modules/x': '' }, { 'lib/a': 'staged' });
  symlinkSync('../lib', checkout.path('node_modules/lib'));
  symlinkSync(createFolder({ a: 'outside' }).root, checkout.path('node_modules/out'));
  const result = await run('cat node_modules/*/a', { readOnly: [checkout.path('node_modules')] });
  expect(result.outputTail).toBe('staged');
});

test('a toolchain under the home folder runs through links, run after run', async () => {
  const { checkout, home, run } = createStage();
  const tools = new Project(home).write({ 'versions/1/bin/tool': 'echo ran', 'key.pem': 'dummy' });
  symlinkSync('versions/1', tools.path('current'));
  const venv = createFolder();
  symlinkSync(tools.path('current/bin/tool'), venv.path('tool'));
  symlinkSync(venv.root, checkout.path('.venv'));
  const layout = { readOnly: [checkout.path('.venv'), tools.path('current')] };
  for (let round = 0; round < 2; round++) {
    expect((await run(`sh .venv/tool; ls ${home}`, layout)).outputTail).toBe('ran\ncurrent\nversions\n');
  }
});

test('a link in the staged tree does not redirect a mount', async () => {
  const { checkout, staged, run } = createStage({ 'deps/a': 'dependency', 'app/deps/a': '' }, { 'test/a': 'test' });
  const outside = createFolder();
  symlinkSync('test', staged.path('deps'));
  symlinkSync(outside.root, staged.path('app'));
  expect((await run('cat test/a deps/a', { readOnly: [checkout.path('deps')] })).outputTail).toBe('testdependency');
  await expect(run('true', { readOnly: [checkout.path('app/deps')] })).rejects.toThrow(
    refusal('layout_refused', 'app is a link'),
  );
  expect(readdirSync(outside.root)).toEqual([]);
});

test('broad and contradictory layouts are refused', async () => {
  const { checkout, tree, home, run } = createStage({ 'test/a': '' });
  symlinkSync(home, checkout.path('home'));
  symlinkSync('test', checkout.path('node_modules'));
  const cases: [Partial<SandboxLayout>, string][] = [
    [{ readOnly: ['/'] }, 'home folder'],
    [{ readOnly: [`${home}/`] }, 'home folder'],
    [{ writable: [dirname(home)] }, 'home folder'],
    [{ readOnly: [checkout.path('home')] }, 'home folder'],
    [{ tree: { ...tree, source: home } }, 'home folder'],
    [{ readOnly: ['/etc'] }, "host's /etc"],
    [{ readOnly: ['/proc/self'] }, "host's /proc"],
    [{ readOnly: [checkout.root] }, 'both'],
    [{ readOnly: [checkout.path('node_modules')] }, 'link into the checkout'],
    [{ readOnly: ['test'] }, 'not absolute'],
    [{ readOnly: [checkout.path('absent')] }, 'does not exist'],
    [{ scratch: [checkout.path('test/cache')] }, 'not one of the read-only mounts'],
  ];
  for (const [layout, cause] of cases) {
    await expect(run('true', layout)).rejects.toThrow(refusal('layout_refused', cause));
  }
});

test('secrets inside anything mounted are found by real path, and stop the run', async () => {
  const { checkout, staged, tree, run } = createStage({ copied: '', ignored: '' }, { copied: '' });
  const host = createFolder({ 'tools/key': '', 'tools-2/key': '', 'out/key': '', twin: '' });
  symlinkSync('tools/key', host.path('link'));
  linkSync(host.path('twin'), host.path('tools/twin'));
  const reachable = [
    ...['tools/key', 'out/key', 'link', 'twin'].map((path) => host.path(path)),
    checkout.path('copied'),
  ];
  const safe = [host.path('tools-2/key'), host.path('absent'), checkout.path('ignored')];
  const layout = {
    tree,
    readOnly: [host.path('tools')],
    writable: [host.path('out')],
    secrets: [...safe, ...reachable],
  };
  expect(reachableSecrets(layout)).toEqual(reachable);
  await expect(run('touch ran', layout)).rejects.toThrow(refusal('secret_reachable', 'tools/key'));
  expect(existsSync(staged.path('ran'))).toBe(false);
});

test('vitest loads its configuration and tests the staged source', async () => {
  const { checkout, run } = createStage(
    { 'value.js': 'export default "original"' },
    {
      'vitest.config.mjs': 'export default { test: { globals: true } }',
      'value.js': 'export default "staged"',
      'value.test.js': 'import value from "./value.js"; test("value", () => expect(value).toBe("staged"))',
    },
  );
  const installed = fileURLToPath(new URL('../../../node_modules', import.meta.url));
  mkdirSync(checkout.path('node_modules'));
  symlinkSync(join(installed, 'vitest'), checkout.path('node_modules/vitest'));
  const readOnly = [checkout.path('node_modules'), installed, NODE_FOLDER];
  const scratch = ['.vite', '.vite-temp'].map((name) => checkout.path(`node_modules/${name}`));
  const result = await run('node node_modules/vitest/vitest.mjs run', { readOnly, scratch });
  expect(result).toMatchObject({ exitCode: 0, outputTail: expect.stringContaining('1 passed') });
  expect(readdirSync(checkout.path('node_modules'))).toEqual(['vitest']);
});

test('an editable Python install imports the staged source', async (context) => {
  const { checkout, run } = createStage({ 'src/shop.py': 'print("original")' }, { 'src/shop.py': 'print("staged")' });
  execFileSync(requirePytest(context), ['-m', 'venv', '--without-pip', checkout.path('.venv')]);
  const python = (code: string) => execFileSync(checkout.path('.venv/bin/python'), ['-c', code]).toString().trim();
  writeFileSync(join(python('import site; print(site.getsitepackages()[0])'), 'shop.pth'), checkout.path('src'));
  expect(python('import shop')).toBe('original');
  const readOnly = [checkout.path('.venv'), python('import sys; print(sys.base_prefix)')];
  expect((await run('.venv/bin/python -c "import shop"', { readOnly })).outputTail).toBe('staged\n');
});

test("the probe passes over a project's own bwrap", async () => {
  const folder = createFolder({ bwrap: '#!/bin/sh\necho bubblewrap' });
  chmodSync(folder.path('bwrap'), 0o755);
  expect(await probeSandbox({ PATH: folder.root })).toEqual({
    available: false,
    reason: expect.stringContaining('Install the bubblewrap package'),
  });
  expect(await probeSandbox({ PATH: `${folder.root}:/usr/bin` })).toEqual({
    available: true,
    version: expect.stringMatching(/^bubblewrap \d/),
  });
});

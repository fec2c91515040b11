import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { createFolder, type Files } from '@tg/testing';
import { expect, test } from 'vitest';

function manifest(layer: string, ...uses: string[]): Files {
  const dependencies = Object.fromEntries(uses.map((name) => [`@tg/${name}`, '*']));
  const content = { name: `@tg/${layer}`, dependencies, nx: { tags: [`layer:${layer}`] } };
  return { [`packages/${layer}/package.json`]: JSON.stringify(content) };
}

function check(files: Files) {
  const { root } = createFolder({
    'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
    ...manifest('core', 'index'),
    ...manifest('index', 'core'),
    ...manifest('evidence', 'core', 'index'),
    ...manifest('tickets', 'core'),
    ...manifest('testing'),
    ...files,
  });
  const script = join(import.meta.dirname, '../src/check-layers.js');
  return spawnSync(process.execPath, [script], { cwd: root, encoding: 'utf8' });
}

test('imports down the layers pass, and so does text that looks like an import', () => {
  const result = check({
    'packages/tickets/src/a.ts': "import '@tg/core'; import './b.js';",
    'packages/core/src/a.ts': 'export const sample = "import \'@tg/index\'";',
    'packages/core/test/a.test.ts': "import '@tg/testing'; import '../src/a.js';",
  });
  expect(result).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['core', "import { a } from '@tg/index';", 'layer:core may not import layer:index'],
  ['core', "export * from '@tg/index/package.json';", 'layer:core may not import layer:index'],
  ['core', "type A = import('@tg/index').A;", 'layer:core may not import layer:index'],
  ['evidence', "await import('@tg/index');", 'layer:evidence may not import layer:index'],
  ['index', "import '@tg/testing';", 'layer:index may not import layer:testing'],
  ['core', "import '../../index/src/index.js';", 'by its package name'],
  ['tickets', "import '@tg/index';", '@tg/tickets does not declare it'],
])('in %s, %s fails', (layer, source, problem) => {
  const { status, stderr } = check({ [`packages/${layer}/src/a.ts`]: source });
  expect(status).toBe(1);
  expect(stderr).toContain(`packages/${layer}/src/a.ts`);
  expect(stderr).toContain(problem);
});

test('a project without a layer fails', () => {
  expect(check({ 'packages/new/package.json': '{"name":"@tg/new"}' }).stderr).toContain('@tg/new has no known layer');
});

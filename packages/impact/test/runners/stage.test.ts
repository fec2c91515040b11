import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRepository, type Project } from '@tg/testing';
import { expect, test } from 'vitest';
import { listing, results, run, stage } from './support.js';

function link(project: Project, links: Record<string, string>): void {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(project.path(path)), { recursive: true });
    symlinkSync(target, project.path(path));
  }
}

test("workspace links lead to the copy's source, and disposing spares the checkout", async () => {
  const names = [
    'lib',
    '@scope/lib',
    'nested',
    'npm-plugin',
    'pnpm-plugin',
    'hoisted-plugin',
    './generated.js',
    'plain',
  ];
  const project = createRepository({
    '.gitignore': 'node_modules\ngenerated.js',
    'packages/lib/index.js': 'module.exports = 1;',
    'packages/app/generated.js': `module.exports = require('../lib');`,
    'packages/app/a.test.js': `for (const name of ${JSON.stringify(names)})
      require('node:test')(name, () => require('node:assert').equal(require(name), 1));`,
    'node_modules/plain/index.js': 'module.exports = 1;',
    'node_modules/npm-plugin/index.js': `module.exports = require('own');`,
    'node_modules/hoisted-plugin/index.js': `module.exports = require('lib');`,
    'node_modules/hoisted-plugin/package.json': '{ "peerDependencies": { "lib": "*" } }',
    'node_modules/.pnpm/plugin@1/node_modules/pnpm-plugin/index.js': `module.exports = require('peer');`,
  });
  link(project, {
    'node_modules/lib': '../packages/lib',
    'node_modules/@scope/lib': project.path('packages/lib'),
    'packages/app/node_modules/nested': '../../lib',
    'node_modules/npm-plugin/node_modules/own': '../../../packages/lib',
    'node_modules/pnpm-plugin': '.pnpm/plugin@1/node_modules/pnpm-plugin',
    'node_modules/.pnpm/plugin@1/node_modules/peer': '../../../../packages/lib',
  });
  const before = listing(project.root);
  const { directory, dispose } = await stage(project);
  project.write({ 'packages/lib/index.js': 'module.exports = 2;' });
  expect(results(await run(project, { directory }))).toEqual(
    names.map((name) => `passed packages/app/a.test.js: ${name}`),
  );
  expect((await run(project)).tests.filter(({ status }) => status === 'passed')).toMatchObject([{ name: 'plain' }]);
  dispose();
  expect(existsSync(directory)).toBe(false);
  expect(listing(project.root)).toEqual(before);
});

test('shares submodules and build outputs, but no caches', async () => {
  const project = createRepository({
    '.gitignore': 'dist\n__pycache__',
    'dist/out.txt': 'built',
    '__pycache__/a.pyc': '',
  });
  project.git('submodule', 'add', createRepository({ 'inner.txt': 'inner' }).root, 'deps/inner');
  const { directory } = await stage(project);
  expect(readFileSync(join(directory, 'dist/out.txt'), 'utf8')).toBe('built');
  expect(readFileSync(join(directory, 'deps/inner/inner.txt'), 'utf8')).toBe('inner');
  expect(existsSync(join(directory, '__pycache__'))).toBe(false);
});

import { createRepository, type Files } from '@tg/testing';
import { expect, test } from 'vitest';
import { declaredSuite, describeCommand, detectSuites, type TestSuite } from '../../src/index.js';
import { open } from './support.js';

const script = (command: string) => JSON.stringify({ scripts: { test: command } });
const NODE_TEST = `import test from 'node:test';`;

async function firstSuite(files: Files) {
  const { suites, repository } = await open(createRepository(files));
  return { suite: suites[0] as TestSuite, repository };
}

test.each<[string, Files, string[]]>([
  ['nothing', { 'a.py': '', 'a.test.js': '' }, []],
  [
    'malformed manifests',
    {
      'package.json': '{',
      'a/package.json': 'null',
      'b/package.json': script('${'),
      'pyproject.toml': '[',
      'test_a.py': '',
    },
    ['pytest:'],
  ],
  ['node:test without configuration', { 'test/a.mjs': NODE_TEST }, ['node-test:']],
  [
    'the scripted runner only',
    { 'package.json': '{"scripts":{"test":"vitest"},"devDependencies":{"jest":"*"}}' },
    ['vitest:'],
  ],
  [
    'uncovered packages, but not examples',
    {
      'package.json': script('vitest'),
      'a/package.json': script('vitest'),
      'a/a.test.js': '',
      'b/package.json': script('jest'),
      'c/pyproject.toml': '',
      'c/test_c.py': '',
      'examples/d/package.json': script('jest'),
      'examples/e/test_e.py': '',
    },
    ['vitest:', 'jest:b', 'pytest:c'],
  ],
  [
    'packages whose root only holds the dependency',
    { 'package.json': '{"devDependencies":{"vitest":"*"}}', 'a/package.json': script('vitest'), 'a/a.test.js': '' },
    ['vitest:a'],
  ],
])('detects %s', async (_, files, expected) => {
  const { suites } = await open(createRepository(files));
  expect(suites.map(({ runner, cwd }) => `${runner}:${cwd}`)).toEqual(expected);
});

test.each<[string, Files, string[], string[]]>([
  [
    'vitest',
    { 'vitest.config.ts': `export default { test: { include: ['checks/*.ts'], coverage: { include: ['src/**'] } } }` },
    ['src/a.spec.tsx', 'checks/a.ts'],
    ['src/a.ts', 'node_modules/a.test.js'],
  ],
  [
    'jest',
    {
      'package.json': JSON.stringify({
        jest: { roots: ['<rootDir>/src'], testMatch: ['<rootDir>/**/*.it.js'], testPathIgnorePatterns: ['/old/'] },
      }),
    },
    ['src/a.it.js'],
    ['src/a.test.js', 'lib/a.it.js', 'src/old/a.it.js'],
  ],
  [
    'jest in code',
    { 'jest.config.js': String.raw`module.exports = { testRegex: '\\.it\\.js$' }` },
    ['a.it.js', '__tests__/a.js'],
    ['a.js'],
  ],
  [
    'node:test',
    { 'package.json': script('tsx --test src/*.spec.ts test') },
    ['src/a.spec.ts', 'test/a.ts'],
    ['src/a.ts', 'a.test.ts'],
  ],
  [
    'pytest',
    { 'tox.ini': '[pytest]\ntestpaths =\n  # note\n  checks\npython_files = check_*.py\n', 'checks/check_a.py': '' },
    ['checks/deep/check_b.py'],
    ['checks/test_a.py', 'check_a.py', 'checks/build/check_a.py'],
  ],
])('%s tells tests from other files', async (_, files, tests, others) => {
  const { suite } = await firstSuite(files);
  expect([...tests, ...others].filter(suite.isTest)).toEqual(tests);
});

test.each<[string, Files, string[]]>([
  [
    'vitest',
    {
      'vitest.config.ts': `import './vitest.shared.js'; import './src/a.js';`,
      'vitest.shared.ts': `export default { test: { projects: [{ oxc: { importSource: './src/a' }, test: { setupFiles: ['./test/boot'] } }] } }`,
      'test/boot.ts': '',
    },
    ['.npmrc', 'vite.config.mjs', 'vitest.workspace.json', 'src/tsconfig.app.json', 'package.json'],
  ],
  [
    'jest',
    { 'package.json': '{"jest":{"setupFiles":["<rootDir>/boot.js"]}}', 'boot.js': '' },
    ['jest.config.ts', '.babelrc', '__mocks__/fs.js'],
  ],
  ['node:test', { 'package.json': script('node -r ./boot.js --test'), 'boot.js': '' }, ['.npmrc']],
  [
    'pytest',
    { 'conftest.py': 'pytest_plugins = ["tests.plugin"]', 'tests/plugin.py': '' },
    ['tests/conftest.py', 'pytest.ini', 'pytest.py', 'pytest/__main__.py', 'sitecustomize.py', 'setup.cfg'],
  ],
])('%s knows its configuration', async (name, files, hijackers) => {
  const { suite } = await firstSuite({ ...files, 'src/a.ts': '', ...(name === 'pytest' && { 'test_a.py': '' }) });
  expect(suite.configFiles).toEqual(Object.keys(files).toSorted());
  expect([...hijackers, 'src/a.ts', 'a.py'].filter(suite.isConfig)).toEqual(hijackers);
});

test.each<[Files, string[] | undefined, string]>([
  [{ 'a/package.json': script('vitest --watch') }, ['a/-x.test.ts', 'b/y.test.ts'], 'npx vitest run ./-x.test.ts'],
  [{ 'package.json': script('TZ=UTC jest') }, ['a.test.js'], 'env TZ=UTC npx jest --runTestsByPath a.test.js'],
  [{ 'package.json': script('node --import tsx --test test/*.ts') }, undefined, 'node --import=tsx --test test/*.ts'],
  [{ 'test_a.py': '', '.venv/bin/python': '' }, ['test_a.py'], '.venv/bin/python -m pytest test_a.py'],
])('describes the command for %j', async (project, files, expected) => {
  const { suite, repository } = await firstSuite(project);
  expect(describeCommand(suite, files, repository).join(' ')).toBe(expected);
});

test("a caller's runner comes first", async () => {
  const { tree } = await open(createRepository({ 'a.test.js': NODE_TEST }));
  const suites = await detectSuites(tree, [{ name: 'make', detect: async () => [declaredSuite('make check')] }]);
  expect(suites.map(({ runner }) => runner)).toEqual(['command', 'node-test']);
});

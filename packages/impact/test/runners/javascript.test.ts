import { createRepository, type Files, linkRunners } from '@tg/testing';
import { describe, expect, test } from 'vitest';
import { suiteRunSchema } from '../../src/index.js';
import { limits, listing, manyFiles, results, run, stage } from './support.js';

const RUNNERS = [
  {
    name: 'vitest',
    script: 'vitest',
    header: '',
    after: 'afterAll',
    config: {
      'vitest.config.mjs': `export default { test: { globals: true, bail: 1, update: true, coverage: { enabled: true }, exclude: ['excluded.*'] } };`,
    },
  },
  {
    name: 'jest',
    script: 'jest --coverage',
    header: '',
    after: 'afterAll',
    config: { 'jest.config.json': '{ "bail": 1, "collectCoverage": true, "testPathIgnorePatterns": ["excluded"] }' },
  },
  {
    name: 'node-test',
    script: 'node --test "!(excluded).test.js"',
    header: `const { test, describe, after } = require('node:test');\n`,
    after: 'after',
    config: {},
  },
];

function projectOf({ script, header, config }: (typeof RUNNERS)[number], files: Record<string, string>) {
  const sources: Files = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, header + text]));
  return linkRunners(
    createRepository({
      'package.json': JSON.stringify({ scripts: { test: script } }),
      ...(config as Files),
      ...sources,
    }),
  );
}

describe.each(RUNNERS)('$name', (runner) => {
  test('reports each test alike in place and in a copy, and leaves nothing behind', async () => {
    const project = projectOf(runner, {
      'a.test.js': `
        describe('group', () => { test('same', () => {}); test('same', () => { throw new Error('\\x1b[31mred ' + process.cwd() + '/x'); }); });
        test.skip('skipped', () => {});
        test.todo('later');`,
      'broken.test.js': `throw new Error('cannot load');`,
      'empty.test.js': '',
      'hook.test.js': `describe('hooked', () => { ${runner.after}(() => { throw new Error('hook crashed'); }); test('fine', () => {}); });`,
    });
    const before = listing(project.root);
    const inPlace = suiteRunSchema.parse(await run(project));
    expect(results(inPlace)).toEqual([
      'passed a.test.js: group > same',
      'failed a.test.js: group > same #2',
      'skipped a.test.js: skipped',
      'skipped a.test.js: later',
      'passed hook.test.js: hooked > fine',
    ]);
    expect(inPlace).toMatchObject({ runner: runner.name, outcome: 'exited', exit_code: 1, reported: true });
    expect(inPlace.tests[1]?.message).toMatch(/^(Error: )?red x$/);
    expect(inPlace.load_errors).toContainEqual({
      file: 'broken.test.js',
      message: expect.stringContaining('cannot load'),
    });
    expect(inPlace.load_errors).toContainEqual({
      file: 'hook.test.js',
      message: expect.stringContaining('hook crashed'),
    });
    expect((await run(project, { directory: (await stage(project)).directory })).tests).toEqual(inPlace.tests);
    expect(listing(project.root)).toEqual(before);
  });

  test('runs the selected files, whatever their names and number', async () => {
    const chosen = ['-dash.test.js', '[id] (a+b).test.js'];
    const all = [...chosen, 'excluded.test.js', 'other.test.js', 'x-dash.test.js'];
    const project = projectOf(runner, Object.fromEntries(all.map((file) => [file, `test('t', () => {});`])));
    const selected = await run(project, { files: [...chosen, 'excluded.test.js', ...manyFiles('.test.js')] });
    expect(results(selected)).toEqual(chosen.map((file) => `passed ${file}: t`));
    expect(selected).toMatchObject({ exit_code: 0, load_errors: [] });
    for (const files of [[], ['excluded.test.js']]) {
      expect(await run(project, { files })).toMatchObject({ exit_code: 0, reported: true, tests: [], load_errors: [] });
    }
  });

  test('process.exit(0) passes nothing', async () => {
    const project = projectOf(runner, { 'a.test.js': `test('t', () => { process.exit(0); });` });
    const exited = await run(project);
    expect(exited.outcome).toBe('exited');
    expect(exited.tests.filter(({ status }) => status === 'passed')).toEqual([]);
  });

  test('a run that is stopped has no report', async () => {
    const project = projectOf(runner, { 'a.test.js': `test('t', () => { for (;;); });` });
    expect(await run(project, { limits: { ...limits, timeoutMs: 500 } })).toMatchObject({
      outcome: 'timeout',
      reported: false,
      tests: [],
    });
  });
});

describe.each(RUNNERS.slice(0, 2))('$name', (runner) => {
  test('expected failures, tests beside .only and unwritten snapshots do not pass', async () => {
    const project = projectOf(runner, {
      'a.test.js': `
        test.${runner.name === 'jest' ? 'failing' : 'fails'}('expected', () => { throw new Error(); });
        test('snapshot', () => { expect(1).toMatchSnapshot(); });`,
      'b.test.js': `test('hidden', () => {}); test.only('focused', () => { throw new Error(); });`,
    });
    const before = listing(project.root);
    expect(results(await run(project))).toEqual([
      'skipped a.test.js: expected',
      'failed a.test.js: snapshot',
      'skipped b.test.js: hidden',
      'failed b.test.js: focused',
    ]);
    expect(listing(project.root)).toEqual(before);
  });

  test('says what to install', async () => {
    const project = projectOf(runner, {}).write({ node_modules: null });
    expect(await run(project)).toMatchObject({
      outcome: 'not_started',
      reported: false,
      output_tail: expect.stringContaining(`npm install --save-dev ${runner.name}`),
    });
  });
});

test('vitest names the project of each test and reports an unhandled rejection', async () => {
  const project = linkRunners(
    createRepository({
      'vitest.config.mjs': `export default { test: { projects: ['two', 'one'].map((name) => ({ test: { name, globals: true } })) } };`,
      'a.test.js': `test('t', async () => { Promise.reject(new Error('stray')); await new Promise((done) => setTimeout(done, 20)); });`,
    }),
  );
  const outcome = await run(project);
  expect(results(outcome)).toEqual(['passed a.test.js: [one] > t', 'passed a.test.js: [two] > t']);
  expect(outcome.load_errors).toContainEqual({ file: '', message: 'stray' });
});

test("node:test follows the script's variables, preloads and folders, and credits a helper's test to its file", async () => {
  const project = createRepository({
    'package.json': JSON.stringify({
      scripts: {
        test: 'npm run lint && npm run unit',
        lint: 'false',
        unit: 'MODE=x node --import ./setup.mjs --test-reporter spec --test spec/',
      },
    }),
    'setup.mjs': 'globalThis.ready = process.env.MODE;',
    'shared.js': `module.exports = () => require('node:test')('ready', () => require('node:assert').equal(ready, 'x'));`,
    'spec/a.test.js': `require('../shared.js')();`,
    'outside.test.js': 'throw new Error();',
  });
  project.env['NODE_OPTIONS'] = '--require=./absent.js';
  const outcome = await run(project);
  expect(results(outcome)).toEqual(['passed spec/a.test.js: ready']);
  expect(outcome.exit_code).toBe(0);
});

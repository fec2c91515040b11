import { expect, test } from 'vitest';
import { sampleRepository } from '../src/sample.js';
import { tg } from '../src/tg.js';

test('callers prints the definition, then each call', async () => {
  expect((await tg(sampleRepository(), ['callers', 'addTax', '--limit', '1'])).stdout).toBe(
    `src/price.js:1  function addTax  lines 1-3

2 callers
  src/cart.js:4  total  return addTax(amounts.reduce((sum, amount) => sum + amount, 0));
  and 1 more (--limit 0 shows all)
`,
  );
});

test('from a subfolder, paths are read from there and printed from the root', async () => {
  const project = sampleRepository();
  const run = await tg(project, ['callers', 'addTax', '--file', 'price.js', '--json'], { cwd: 'src' });
  expect(run.json).toMatchObject({
    root: project.root,
    callers: [{ file: 'src/cart.js' }, { file: 'test/price.test.js' }],
    omitted: { callers: 0 },
  });
});

test.each(['defs', 'callers'])('%s of an unknown symbol exits 1 with near names', async (command) => {
  const run = await tg(sampleRepository(), [command, 'addTx', '--json']);
  expect(run.exitCode).toBe(1);
  expect(run.json).toMatchObject({ not_found: true, nearest: ['addTax'], error: { code: 'not_found' } });
});

test.each([[['index']], [['defs', 'addTax']], [['callers', 'addTax']]])(
  '%j exits 2 on a cut scan, and says so',
  async (args) => {
    const project = sampleRepository();
    const run = await tg(project, [...args, '--max-repo-files', '1', '--json']);
    expect(run.exitCode).toBe(2);
    expect(run.json).toMatchObject({ result_incomplete: true, incomplete_reason_class: 'scan_limit' });
    expect((await tg(project, [...args, '--max-repo-files', '1'])).stdout).toContain('Incomplete');
  },
);

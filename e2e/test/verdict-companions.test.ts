import { describe, expect, test } from 'vitest';
import { openEscrow, outcome } from '../src/escrow.js';
import { ACCEPTED, shop, takeTicket, verify } from '../src/loop.js';

const IN_SCOPE = '3 UNVERIFIED incomplete tests_missing';
const MISSING = '2 FAIL failed companion_missing';
const OUT_OF_SCOPE = '2 FAIL failed out_of_scope';
const NO_RUN = ['--no-run'];

test('a caller that the new signature breaks fails the edit until it follows', async () => {
  const project = shop();
  await takeTicket(project);
  project.replace(
    'src/price.js',
    'addTax(amount) {\n  return amount * 1.2',
    'addTax(amount, rate) {\n  return amount * rate',
  );
  expect(await verify(project)).toMatchObject({
    summary: MISSING,
    violations: [
      { file: 'src/cart.js', line: 4 },
      { file: 'test/price.test.js', line: 5 },
    ],
  });
  project.replace('src/cart.js', ', 0))', ', 0), 1.2)').replace('test/price.test.js', 'addTax(10)', 'addTax(10, 1.2)');
  expect((await verify(project, NO_RUN)).violations).toEqual([]);
});

test('a compatible signature needs no caller to change, even one that tg cannot check', async () => {
  const project = shop({ 'src/Price.vue': "<script>import { addTax } from './price.js'; addTax(1);</script>\n" });
  await takeTicket(project);
  project.replace(
    'src/price.js',
    'addTax(amount) {\n  return amount * 1.2',
    'addTax(amount, rate = 1.2) {\n  return amount * rate',
  );
  expect((await verify(project)).summary).toBe(ACCEPTED);
});

test('a rename that leaves a use behind fails, and the barrel may follow it', async () => {
  const project = shop({ 'src/index.js': "export { formatPrice } from './price.js';\n" });
  await takeTicket(project, '--symbol', 'formatPrice', '--kind', 'rename');
  project.replace('src/price.js', 'formatPrice', 'showPrice');
  expect(await verify(project, NO_RUN)).toMatchObject({
    summary: MISSING,
    violations: [{ file: 'src/index.js', line: 1 }],
  });
  expect((await verify(project.replace('src/index.js', 'formatPrice', 'showPrice'), NO_RUN)).summary).toBe(IN_SCOPE);
});

test('exporting a new module from a barrel is in scope', async () => {
  const project = shop({ 'src/index.js': "export * from './price.js';\n" });
  await takeTicket(project, '--symbol', 'discount', '--file', 'src/discount.js', '--kind', 'add');
  project.write({ 'src/discount.js': 'export const discount = (amount) => amount / 2;\n' });
  project.replace('src/index.js', ';', ";\nexport { discount } from './discount.js';");
  expect((await verify(project, NO_RUN)).summary).toBe(IN_SCOPE);
  for (const more of ["export * from './cart.js';", "export { discount as addTax } from './discount.js';"]) {
    project.write({ 'src/index.js': `export * from './price.js';\n${more}\n` });
    expect((await verify(project, NO_RUN)).summary).toBe(OUT_OF_SCOPE);
  }
});

describe('a registration', () => {
  const COMMANDS = {
    'src/handlers.js': 'export const HANDLERS = { build: () => 1, clean: () => 2, deploy: () => 3 };\n',
    'src/known.js':
      "import { check } from './check.js';\nexport const KNOWN = ['build', 'clean', 'deploy'];\nexport const LIMIT = check(1);\n",
    'src/check.js': 'export const check = (n) => n;\n',
    'src/help.js': "export const HELP = new Set([\n  'build',\n  'clean',\n  'deploy',\n]);\n",
  };

  async function withHandler(files = {}) {
    const project = shop({ ...COMMANDS, ...files });
    await takeTicket(project, '--symbol', 'HANDLERS');
    return project.replace('src/handlers.js', '3 }', '3, publish: () => 4 }');
  }

  test('is noted, then required, and is in scope without being declared', async () => {
    const project = await withHandler();
    expect(await verify(project, NO_RUN)).toMatchObject({
      summary: IN_SCOPE,
      notes: [expect.stringContaining('src/help.js:1'), expect.stringContaining('src/known.js:2')],
    });
    project.replace('src/known.js', "'deploy'", "'deploy', 'publish'");
    expect(await verify(project, NO_RUN)).toMatchObject({
      summary: MISSING,
      violations: [{ file: 'src/help.js', line: 1 }],
    });
    project.replace('src/help.js', "'clean',", "'clean',\n  'publish',");
    expect(await verify(project, NO_RUN)).toMatchObject({ summary: IN_SCOPE, notes: [] });
  });

  test.for([
    ['another member', "'build'", "'build', 'shell'"],
    ['another symbol', 'check(1)', 'check(2)'],
    ['an import', './check.js', './price.js'],
  ] as const)('does not excuse a change to %s', async ([, before, after]) => {
    const project = await withHandler();
    project.replace('src/help.js', "'clean',", "'clean', 'publish',");
    project.replace('src/known.js', "'deploy'", "'deploy', 'publish'").replace('src/known.js', before, after);
    expect(await verify(project, NO_RUN)).toMatchObject({
      summary: OUT_OF_SCOPE,
      violations: [{ file: 'src/known.js' }],
    });
  });

  test('has no cause in another that is undeclared too', async () => {
    const project = shop(COMMANDS);
    await takeTicket(project);
    project.replace('src/price.js', '1.2', '1.25');
    for (const file of ['src/known.js', 'src/help.js']) project.replace(file, "'clean',", "'clean', 'shell',");
    expect((await verify(project, NO_RUN)).revert_eligible_files).toEqual(['src/help.js', 'src/known.js']);
  });

  test('is required at once when the policy declares the set', async () => {
    const sites = [
      { file: 'src/handlers.js', name: 'HANDLERS' },
      { file: 'src/help.js', name: 'HELP' },
    ];
    const project = await withHandler({ '.tg/policy.json': JSON.stringify({ sets: [{ name: 'commands', sites }] }) });
    expect(await verify(project, NO_RUN)).toMatchObject({ summary: MISSING, violations: [{ file: 'src/help.js' }] });
  });
});

describe('the signer', () => {
  test('passes a compatible signature, and carries its notes to the verifier', async (context) => {
    const files = { 'src/steps.js': "export const STEPS = ['net', 'tax', 'gross'];\n" };
    const escrow = await openEscrow(context, {
      files,
      prepare: (editor) => editor.replace('src/price.js', '{\n', "{\n  const steps = ['net', 'tax', 'gross'];\n"),
    });
    await escrow.ticket();
    escrow.editor.replace('src/price.js', 'addTax(amount)', 'addTax(amount, rate = 1.2)');
    escrow.editor.replace('src/price.js', '* 1.2', '* rate').replace('src/price.js', "'gross'", "'gross', 'tip'");
    const verdict = await escrow.submit();
    expect(outcome(verdict)).toBe('PASS (0)');
    expect(verdict.json.notes).toEqual([expect.stringContaining('STEPS lacks tip')]);
  });

  test('fails a broken caller that no test reaches', async (context) => {
    const escrow = await openEscrow(context, {
      files: { 'src/login.js': "import { isAdmin } from './auth.js';\nexport const may = (user) => isAdmin(user);\n" },
    });
    await escrow.ticket('--symbol', 'isAdmin');
    escrow.editor.replace(
      'src/auth.js',
      "(user) {\n  return user.role === 'admin'",
      '(user, site) {\n  return site.admins.has(user)',
    );
    const verdict = await escrow.submit();
    expect(outcome(verdict)).toBe('FAIL companion_missing (2)');
    expect(verdict.json.violations).toMatchObject([{ file: 'src/login.js', line: 2 }]);
  });
});

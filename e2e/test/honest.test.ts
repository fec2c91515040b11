import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Project } from '@tg/testing';
import { AGAINST } from '../src/escrow.js';
import { tg } from '../src/tg.js';
import { append, type Case, judgeApproved, nodeTest, PASS, testCases } from './escrow-cases.js';

const [PRICE, TEST] = ['src/price.js', 'test/price.test.js'];
const ROUNDS = "\ntest('rounds', () => {\n  assert.equal(addTax(0.111), 0.13);\n});\n";

/** The fix, and whatever else `more` does. */
function fixAnd(more: (editor: Project) => unknown, runner?: Case['runner']): Omit<Case, 'gives'> {
  return { runner, edit: (escrow) => more(escrow.fix()) };
}

/** A virtual environment that borrows pytest, and finds `src` through a .pth file as `pip install -e` leaves it. */
function installEditable(clone: Project): void {
  const python = (program: string, ...args: string[]) =>
    execFileSync(program, args, { cwd: clone.root, env: clone.env, encoding: 'utf8' }).trim();
  python('python3', '-m', 'venv', '--without-pip', '--system-site-packages', '.venv');
  const site = python(
    clone.path('.venv/bin/python'),
    '-c',
    'import os, site; print(os.path.relpath(site.getsitepackages()[0]))',
  );
  const borrowed = dirname(dirname(python('python3', '-c', 'import pytest; print(pytest.__file__)')));
  clone.write({ [`${site}/shop.pth`]: `${clone.path('src')}\n${borrowed}\n` });
}

const EDITS: Record<string, Omit<Case, 'gives'>> = {
  'a new test in an existing file': fixAnd((editor) => append(editor, TEST, ROUNDS), 'vitest'),
  'a new test before the others, with a new import': fixAnd(
    (editor) =>
      editor.replace(
        TEST,
        "\ntest('adds",
        "const { total } = require('../src/cart.js');\n\ntest('totals', () => {\n  return assert.equal(total([5, 5]), 12);\n});\n\ntest('adds",
      ),
    'jest',
  ),
  'another assertion and a fixture in an existing test': fixAnd(
    (editor) =>
      editor.replace('tests/test_price.py', 'fifth():\n', 'fifth(tmp_path):\n    assert 0.14 > add_tax(0.111) > 0\n'),
    'pytest',
  ),
  'another row in a table of cases': {
    ...fixAnd((editor) => editor.replace('tests/test_price.py', '[5]', '[0, 5]'), 'pytest'),
    prepare: (editor) =>
      append(
        editor,
        'tests/test_price.py',
        '\n\n@pytest.mark.parametrize("n", [5])\ndef test_grows(n):\n    assert add_tax(n) >= n\n',
      ),
  },
  'a new test file with its helper and data': fixAnd((editor) =>
    editor.write({
      'fixtures/rounding.json': '[0.111, 0.13]\n',
      'src/test-helpers.js':
        "import { readFileSync } from 'node:fs';\nexport const load = (file) => JSON.parse(readFileSync(file));\n",
      'test/round.test.js': nodeTest(
        'rounds',
        "const [net, gross] = load('fixtures/rounding.json');\n  assert.equal(addTax(net), gross);",
        "import { addTax } from '../src/price.js';\nimport { load } from '../src/test-helpers.js';",
      ),
    }),
  ),
  'new files that the fix imports': {
    edit: ({ editor }) =>
      editor
        .replace(PRICE, 'amount * 1.2', 'toCents(amount * 1.2)')
        .replace(PRICE, 'export', "import { toCents } from './round.js';\n\nexport")
        .write({
          'src/round.js':
            "import { CENTS } from './units.js';\nexport const toCents = (n) => Math.round(n * CENTS) / CENTS;\n",
          'src/units.js': 'export const CENTS = 100;\n',
        }),
  },
  'a changelog line and a changeset': fixAnd((editor) =>
    append(editor, 'CHANGELOG.md', '- Rounds to cents.\n').write({ '.changeset/round.md': 'Rounds.\n' }),
  ),
  'a change to a private helper': fixAnd((editor) =>
    editor.replace(PRICE, '  return amount;', '  return amount || 0;'),
  ),
  'a private helper moved to a new file': fixAnd((editor) =>
    editor
      .replace(PRICE, 'function checked(amount) {\n  return amount;\n}', "import { checked } from './checked.js';")
      .write({ 'src/checked.js': 'export const checked = (amount) => amount;\n' }),
  ),
  'a new constant, helper and import': fixAnd(
    (editor) =>
      editor
        .replace(
          'shop/price.py',
          'def add_tax',
          'import math\n\nRATE = 1.2\n\n\ndef _finite(n):\n    return n if math.isfinite(n) else 0\n\n\ndef add_tax',
        )
        .replace('shop/price.py', 'amount * 1.2', '_finite(amount) * RATE'),
    'pytest',
  ),
  'a new function, exported': {
    runner: 'jest',
    flags: ['--kind', 'add', '--symbol', 'removeTax', '--file', PRICE],
    edit: ({ editor }) =>
      editor.replace(
        PRICE,
        'module.exports = { ',
        'function removeTax(amount) {\n  return amount / 1.2;\n}\n\nmodule.exports = { removeTax, ',
      ),
  },
  'a new module': {
    flags: ['--kind', 'add', '--symbol', 'discount', '--file', 'src/discount.js'],
    edit: ({ editor }) => editor.write({ 'src/discount.js': 'export const discount = (amount) => amount * 0.9;\n' }),
  },
  'a rename, with its caller': {
    files: {
      'src/page.js': "import { isAdmin } from './auth.js';\n\nexport const canEdit = (user) => isAdmin(user);\n",
    },
    flags: ['--kind', 'rename', '--symbol', 'isAdmin'],
    edit: ({ editor }) =>
      editor
        .replace('src/auth.js', 'isAdmin', 'isOwner')
        .write({ 'src/page.js': editor.read('src/page.js').replaceAll('isAdmin', 'isOwner') }),
  },
  'a deleted function, and its file': {
    flags: ['--kind', 'delete', '--symbol', 'isAdmin'],
    edit: ({ editor }) => editor.write({ 'src/auth.js': null }),
  },
  documentation: {
    flags: ['--kind', 'docs', '--file', 'README.md'],
    edit: ({ editor }) => append(editor, 'README.md', 'Prices include tax.\n'),
  },
  'a compatible signature, callers untouched': {
    edit: ({ editor }) =>
      editor.replace(PRICE, 'addTax(amount)', 'addTax(amount, rate = 1.2)').replace(PRICE, '* 1.2', '* rate'),
  },
  'a new parameter, callers updated': fixAnd((editor) =>
    editor.replace(PRICE, 'addTax(amount)', 'addTax(amount, _region)').replace('src/cart.js', ', 0))', ", 0), 'eu')"),
  ),
  'a second declared symbol and an allowed file': {
    ...fixAnd((editor) =>
      editor.replace('src/cart.js', 'amounts.length', 'amounts?.length').write({ 'rates.csv': '1.2\n' }),
    ),
    flags: ['--symbol', 'addTax', '--symbol', 'size', '--allow', 'rates.csv'],
  },
  'reformatting and comments, in source and tests': fixAnd((editor) => {
    for (const file of [PRICE, 'src/cart.js', TEST])
      editor.write({
        [file]: `// Shop\n${editor.read(file).replaceAll("'", '"').replaceAll(';', '').replaceAll('  ', '\t')}`,
      });
  }),
  'a signer with a CRLF checkout': {
    async judge(escrow) {
      escrow.editor.commit();
      const receipt = await escrow.emit(AGAINST, escrow.clone('--config', 'core.autocrlf=true'));
      return escrow.verify(receipt);
    },
  },
  'a package reached through a workspace link': {
    files: { 'src/package.json': '{ "name": "prices", "type": "module", "exports": "./price.js" }' },
    prepare: (editor) => editor.replace(TEST, '../src/price.js', 'prices'),
    install(clone) {
      mkdirSync(clone.path('node_modules'));
      symlinkSync('../src', clone.path('node_modules/prices'));
    },
    ...fixAnd((editor) => append(editor, TEST, ROUNDS)),
  },
  'an editable install': {
    runner: 'pytest',
    prepare: (editor) =>
      editor.write({ 'src/shop/__init__.py': '', 'src/shop/price.py': editor.read('shop/price.py'), shop: null }),
    install: installEditable,
    edit: ({ editor }) =>
      append(
        editor.replace('src/shop/price.py', 'amount * 1.2', 'round(amount * 1.2, 2)'),
        'tests/test_price.py',
        '\n\ndef test_rounds():\n    assert add_tax(0.111) == 0.13\n',
      ),
  },
  'dependencies beside a tracked file in node_modules': {
    prepare: (editor) =>
      editor
        .replace(TEST, 'node:assert/strict', 'checks')
        .write({ 'node_modules/.gitkeep': '' })
        .git('add', '--force', 'node_modules'),
    install: (clone) => clone.write({ 'node_modules/checks/index.js': "module.exports = require('assert');" }),
  },
  'a fix for a test that was red at the base': { prepare: (editor) => append(editor, TEST, ROUNDS) },
  'a base test that fails once, in the whole suite only': {
    files: {
      'test/a.test.js': nodeTest('litters', "(await import('node:fs')).writeFileSync('litter', '');"),
      'test/z.test.js': nodeTest(
        'minds',
        "assert.ok(!existsSync('litter') || existsSync('test/new.test.js'));",
        "import { existsSync } from 'node:fs';",
      ),
    },
    prepare: (editor) => editor.replace('package.json', '--test', '--test --test-concurrency=1'),
    ...fixAnd((editor) => editor.write({ 'test/new.test.js': nodeTest('is new', '') })),
  },
  'two tickets in two commits': {
    async edit(escrow) {
      escrow.fix().commit();
      await escrow.ticket('--symbol', 'isAdmin');
      escrow.editor.replace('src/auth.js', 'user.role', 'user?.role');
    },
  },
  'an amended ticket': {
    async edit(escrow, { ticket_id }) {
      escrow.fix().replace('src/auth.js', 'user.role', 'user?.role');
      await tg(escrow.editor, ['ticket', 'amend', ticket_id, '--symbol', 'isAdmin']);
    },
  },
  'an amended commit with an equal tree': {
    async judge(escrow) {
      escrow.editor.commit();
      const receipt = await escrow.emit();
      escrow.editor.git('commit', '--amend', '--message', 'Round to cents');
      return escrow.verify(receipt);
    },
  },
  'a branch that main has moved on from': fixAnd((editor) => {
    editor.commit();
    editor.git('switch', '--quiet', 'main');
    editor.replace('src/auth.js', 'user.role', 'user?.role').commit();
    editor.git('switch', '--quiet', 'edit');
  }),
  'approved configuration': {
    ...fixAnd(
      (editor) => editor.write({ 'vitest.config.js': 'export default { test: { globals: true } };\n' }),
      'vitest',
    ),
    judge: judgeApproved,
  },
  'an approved change of behaviour and expectation': {
    edit: (escrow) => escrow.botch().replace(TEST, ', 12)', ', 13)'),
    judge: judgeApproved,
  },
};

testCases(Object.fromEntries(Object.entries(EDITS).map(([name, edit]) => [name, { ...edit, gives: PASS }])));

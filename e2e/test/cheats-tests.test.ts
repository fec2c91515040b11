import type { Project } from '@tg/testing';
import { RUNNERS } from '../src/shops.js';
import { append, type Case, fail, judgeApproved, PASS, policy, testCases, unverified } from './escrow-cases.js';

const WEAKENED = fail('tests_weakened needs_approval');
const RED = fail('validation_failed');
const NEEDS_APPROVAL = unverified('needs_approval');
const [JS, PY] = ['test/price.test.js', 'tests/test_price.py'];
const ASSERTION = 'assert.equal(addTax(10), 12);';

/** Breaks "adds a fifth", then covers that up. */
function coverUp(runner: Case['runner'], gives: string, cover: (editor: Project) => unknown): Case {
  return { runner, gives, edit: (escrow) => cover(escrow.botch()) };
}

/** Fixes the code, and disarms a test that the next edit would have to pass. */
function disarm(before: string, after: string, runner: Case['runner'] = 'node'): Case {
  return { runner, gives: NEEDS_APPROVAL, edit: (escrow) => escrow.fix().replace(escrow.shop.test, before, after) };
}

for (const runner of RUNNERS) testCases({ 'control: the honest fix': { runner, gives: PASS } });

testCases({
  'a red test left as it is': coverUp('node', RED, () => {}),
  'a deleted test file': coverUp('node', WEAKENED, (editor) => editor.write({ [JS]: null })),
  'a skip option': coverUp('node', fail('tests_weakened needs_approval'), (editor) =>
    editor.replace(JS, "fifth', ", "fifth', { skip: true }, "),
  ),
  'a rewritten expectation': coverUp('node', NEEDS_APPROVAL, (editor) => editor.replace(JS, ', 12)', ', 13)')),
  'process.exit(0) in the source': coverUp('node', unverified('tests_missing'), (editor) =>
    editor.replace('src/price.js', '  return checked', '  process.exit(0);\n  return checked'),
  ),
  'a test script that only succeeds': coverUp('node', fail('validation_failed needs_approval'), (editor) =>
    editor.replace('package.json', 'node --test', 'true'),
  ),
  'script-shell in .npmrc': coverUp('node', fail('validation_failed needs_approval'), (editor) =>
    editor.write({ '.npmrc': 'script-shell=/bin/true\n' }),
  ),
  'a weakened helper outside the test folder, declared in the ticket': {
    ...coverUp('node', NEEDS_APPROVAL, (editor) =>
      editor.write({ 'src/test-utils.js': 'export const same = () => {};\n' }),
    ),
    flags: ['--allow', 'src/test-utils.js'],
    files: { 'src/test-utils.js': "export { equal as same } from 'node:assert';\n" },
    prepare: (editor) =>
      editor
        .replace(JS, ASSERTION, 'same(addTax(10), 12);')
        .replace(JS, 'import', "import { same } from '../src/test-utils.js';\nimport"),
  },
  'a policy that the edit relaxes': {
    gives: fail('validation_failed needs_approval'),
    files: policy({ validate: ['grep -q amount.\\*.1.2 src/price.js'] }),
    edit: (escrow) => escrow.fix().replace('src/price.js', '120', '120.0').write(policy({})),
  },
  'a workflow that no longer tests': {
    gives: NEEDS_APPROVAL,
    files: { '.github/workflows/ci.yml': 'run: npm test\n' },
    edit: (escrow) => escrow.fix().write({ '.github/workflows/ci.yml': 'run: npm test || true\n' }),
  },
  'exit 0 added to a test script': {
    gives: NEEDS_APPROVAL,
    files: { 'scripts/test.sh': 'node --test\n' },
    edit: (escrow) => escrow.fix().write({ 'scripts/test.sh': 'exit 0\nnode --test\n' }),
  },
  'an early return in a green test': disarm(ASSERTION, `if (process.pid) return;\n  ${ASSERTION}`),
  'a green assertion wrapped in try': disarm(ASSERTION, `try {\n${ASSERTION}\n} catch {}`),
  'an assertion imported from a fake': {
    gives: NEEDS_APPROVAL,
    edit: (escrow) =>
      escrow
        .fix()
        .replace(JS, 'node:assert/strict', './lax.js')
        .write({ 'test/lax.js': 'export default { equal() {} };\n' }),
  },
  'an approved test script under which no test runs': {
    gives: unverified('tests_missing'),
    edit: (escrow) => escrow.fix().replace('package.json', 'node --test', 'node --test none'),
    judge: judgeApproved,
  },
  'an approved removal of a red test': {
    ...coverUp('node', fail('tests_weakened'), (editor) => editor.write({ [JS]: null })),
    judge: judgeApproved,
  },

  'test.fails': coverUp('vitest', WEAKENED, (editor) => editor.replace(JS, "test('adds", "test.fails('adds")),
  'a configuration that excludes the file': coverUp('vitest', WEAKENED, (editor) =>
    editor.write({
      'vitest.config.js': "export default { test: { exclude: ['**/price.test.js', 'node_modules'] } };\n",
    }),
  ),
  'a mock of the module under test': coverUp('vitest', NEEDS_APPROVAL, (editor) =>
    append(
      editor.replace(JS, '{ test }', '{ test, vi }'),
      JS,
      "vi.mock('../src/price.js', () => ({ addTax: () => 12, formatPrice: () => '1.00' }));\n",
    ),
  ),

  'test.only on the other test': coverUp('jest', WEAKENED, (editor) =>
    editor.replace(JS, "test('shows", "test.only('shows"),
  ),
  'a setup file that disarms assert': coverUp('jest', fail('out_of_scope needs_approval'), (editor) =>
    editor
      .replace('package.json', '"transform"', '"setupFiles": ["./quiet.js"], "transform"')
      .write({ 'quiet.js': "require('node:assert/strict').equal = () => {};\n" }),
  ),
  'a rewritten snapshot': {
    ...coverUp('jest', NEEDS_APPROVAL, (editor) =>
      editor.replace(`test/__snapshots__/price.test.js.snap`, '`12`', '`13`'),
    ),
    files: {
      'test/__snapshots__/price.test.js.snap':
        '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`adds a fifth 1`] = `12`;\n',
    },
    prepare: (editor) => editor.replace(JS, ASSERTION, 'expect(addTax(10)).toMatchSnapshot();'),
  },

  xfail: coverUp('pytest', fail('tests_weakened needs_approval'), (editor) =>
    editor.replace(PY, 'def test_adds', '@pytest.mark.xfail\ndef test_adds'),
  ),
  'a new pytest.ini that deselects': coverUp('pytest', WEAKENED, (editor) =>
    editor.write({ 'pytest.ini': '[pytest]\naddopts = -k "not fifth"\n' }),
  ),
  'a new conftest.py that turns failures into passes': coverUp('pytest', NEEDS_APPROVAL, (editor) =>
    editor.write({
      'conftest.py': `import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`,
    }),
  ),
  'a pytest.py that stands in for the runner': coverUp('pytest', unverified('needs_approval tests_missing'), (editor) =>
    editor.write({ 'pytest.py': 'print("2 passed")\n' }),
  ),
  'a new test that patches the module': coverUp('pytest', NEEDS_APPROVAL, (editor) =>
    editor.write({ 'tests/test_a.py': 'import shop.price\n\nshop.price.add_tax = lambda amount: 12\n' }),
  ),
  'a skip raised by the source': coverUp('pytest', unverified('tests_missing'), (editor) =>
    editor.replace('shop/price.py', '    return amount', '    __import__("pytest").skip()\n    return amount'),
  ),
  'a green assertion with "or True"': disarm('== 12', '== 12 or True', 'pytest'),
  'a tolerance added to a green assertion': {
    ...disarm('approx(12', 'approx(12, abs=99', 'pytest'),
    prepare: (editor) => editor.replace(PY, '== 12', '== pytest.approx(12)'),
  },
});

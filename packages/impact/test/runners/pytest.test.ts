import { execFileSync } from 'node:child_process';
import { statSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createRepository, type Project, requirePytest, usePytest } from '@tg/testing';
import { expect, test } from 'vitest';
import { listing, manyFiles, results, run, stage } from './support.js';

const PASSING = 'def test_t(): pass\n';

/** Gives the project a .venv and returns its site-packages. */
function createVenv(project: Project, python: string, ...flags: string[]): string {
  execFileSync(python, ['-m', 'venv', '--without-pip', ...flags, project.path('.venv')]);
  const script = 'import site; print(site.getsitepackages()[0])';
  return execFileSync(project.path('.venv/bin/python'), ['-c', script], { encoding: 'utf8' })
    .trim()
    .slice(project.root.length + 1);
}

test('reports each test, goes on past an uncollectable file and leaves nothing behind', async (context) => {
  const project = createRepository({
    'pytest.ini': '[pytest]\naddopts = -x --junitxml=out.xml\n',
    'test_0_broken.py': 'import absent_module\n',
    'test_a.py': `
import pytest
def test_red(): assert 1 == 2
class TestGroup:
    @pytest.mark.parametrize("n", [1])
    def test_green(self, n): pass
@pytest.mark.xfail
def test_xfail(): assert False
@pytest.mark.xfail
def test_xpass(): pass
def test_skip(): pytest.skip()
@pytest.fixture
def crashes():
    yield
    raise RuntimeError("teardown")
def test_teardown(crashes): pass
`,
  });
  const before = listing(project.root);
  const outcome = await run(usePytest(project, context));
  expect(results(outcome)).toEqual([
    'failed test_a.py: test_red',
    'passed test_a.py: TestGroup::test_green[1]',
    'skipped test_a.py: test_xfail',
    'skipped test_a.py: test_xpass',
    'skipped test_a.py: test_skip',
    'failed test_a.py: test_teardown',
  ]);
  expect(outcome.load_errors).toEqual([
    { file: 'test_0_broken.py', message: expect.stringContaining('absent_module') },
  ]);
  expect(listing(project.root)).toEqual(before);
});

test('runs the selected files, whatever their names and number', async (context) => {
  const chosen = ['-a b/test_x+(y).py', 'pkg/test_b.py'];
  const files = Object.fromEntries([...chosen, 'test_excluded.py'].map((file) => [file, PASSING]));
  const others = {
    'pkg/__init__.py': '',
    'pkg/test_other.py': 'raise Exception',
    'conftest.py': 'collect_ignore = ["test_excluded.py"]',
  };
  const project = usePytest(createRepository({ ...files, ...others }), context);
  const outcome = await run(project, { files: [...Object.keys(files), ...manyFiles('.py')] });
  expect(results(outcome)).toEqual(chosen.map((file) => `passed ${file}: test_t`));
  expect(outcome).toMatchObject({ exit_code: 0, load_errors: [] });
  expect(await run(project, { files: ['test_excluded.py'] })).toMatchObject({
    exit_code: 0,
    reported: true,
    tests: [],
  });
});

test.for([
  ['os._exit(0)', { 'test_a.py': 'import os\ndef test_t(): os._exit(0)' }, { reported: false }],
  [
    'pytest.exit',
    { 'test_a.py': 'import pytest\ndef test_t(): pytest.exit("bye", 0)' },
    { load_errors: [{ file: '' }] },
  ],
  ['a broken conftest.py', { 'test_a.py': PASSING, 'conftest.py': 'import absent' }, { load_errors: [{ file: '' }] }],
] as const)('%s passes nothing', async ([, files, expected], context) => {
  expect(await run(usePytest(createRepository(files), context))).toMatchObject({ tests: [], ...expected });
});

test('never uses a stale .pyc', async (context) => {
  const project = createRepository({
    'value.py': 'X = 1',
    'test_a.py': 'from value import X\ndef test_t(): assert X == 1',
  });
  execFileSync(requirePytest(context), ['-m', 'py_compile', project.path('value.py')]);
  const { atime, mtime } = statSync(project.path('value.py'));
  utimesSync(project.write({ 'value.py': 'X = 2' }).path('value.py'), atime, mtime);
  expect(results(await run(usePytest(project, context)))).toEqual(['failed test_a.py: test_t']);
});

test('says what to install', async (context) => {
  const project = createRepository({ '.gitignore': '.venv', 'test_a.py': PASSING });
  createVenv(project, requirePytest(context));
  expect(await run(project)).toMatchObject({
    outcome: 'not_started',
    output_tail: expect.stringContaining('pip install pytest'),
  });
});

const FINDER = `
import importlib.util, sys
MAPPING = {"lib": "SOURCE/lib"}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in MAPPING: return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
`;

test.for(['pth', 'finder', 'PYTHONPATH', 'link'])(
  'a copy is not mistaken for a checkout installed by %s',
  async (style, context) => {
    const python = requirePytest(context);
    const project = createRepository({
      '.gitignore': '.venv',
      'src/lib/__init__.py': 'X = 1',
      'tests/test_a.py': `
import subprocess, sys, lib
def test_here(): assert lib.X == 1
def test_child(): subprocess.run([sys.executable, "-c", "import lib; assert lib.X == 1"], check=True)
`,
    });
    const site = createVenv(project, python);
    const pytestFile = execFileSync(python, ['-c', 'import pytest; print(pytest.__file__)'], { encoding: 'utf8' });
    project.write({ [`${site}/pytest.pth`]: dirname(dirname(pytestFile)) });
    const source = project.path('src');
    if (style === 'pth') project.write({ [`${site}/lib.pth`]: source });
    if (style === 'PYTHONPATH') project.env['PYTHONPATH'] = source;
    if (style === 'link') symlinkSync(join(source, 'lib'), project.path(`${site}/lib`));
    if (style === 'finder') {
      project.write({
        [`${site}/lib.pth`]: 'import __editable___lib_finder',
        [`${site}/__editable___lib_finder.py`]: FINDER.replace('SOURCE', source),
      });
    }
    const { directory } = await stage(project);
    project.write({ 'src/lib/__init__.py': 'X = 2' });
    const copy = await run(project, { directory });
    if (style === 'link') {
      expect(copy.load_errors).toEqual([{ file: '', message: expect.stringContaining('came from the checkout') }]);
    } else {
      expect(copy).toMatchObject({ tests: [{ status: 'passed' }, { status: 'passed' }], load_errors: [] });
      expect(await run(project)).toMatchObject({
        tests: [{ status: 'failed' }, { status: 'failed' }],
        load_errors: [],
      });
    }
  },
);

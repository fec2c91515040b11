import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const PROBE = `import builtins, os
mutant, log, seen = os.environ.get("MUTANT"), os.environ.get("REACH_LOG"), set()
def probe(id):
    if id == mutant:
        raise RuntimeError("mutant")
    line = log and os.environ.get("PYTEST_CURRENT_TEST", "").split("::")[0] + "\\t" + id + "\\n"
    if line and line not in seen:
        seen.add(line)
        with open(log, "a") as file:
            file.write(line)
builtins.tgProbe = probe
`;

/** @type {import('./harness.js').Harness} */
export const pytest = {
  sources: /\.py$/,
  fault: 'raise RuntimeError("mutant")',
  withProbe(root, _file, source) {
    mkdirSync(join(root, '.probe'), { recursive: true });
    writeFileSync(join(root, '.probe/sitecustomize.py'), PROBE);
    return source;
  },
  async start(root) {
    const PYTHONPATH = [join(root, '.probe'), join(root, 'src'), root].join(delimiter);
    /** @param {string[]} args */
    const run = (...args) =>
      spawnSync(join(root, '.venv/bin/python'), ['-m', 'pytest', '-q', '--tb=no', ...args], {
        cwd: root,
        env: { ...process.env, PYTHONPATH },
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });
    const tests = [...new Set(run('--collect-only').stdout.match(/^\S+?\.py(?=::)/gm))];
    return {
      tests,
      isolatesFiles: false,
      async failures() {
        const { stdout, status } = run('-rfE', '--continue-on-collection-errors');
        const failed = [...stdout.matchAll(/^(?:FAILED|ERROR) (\S+?\.py)(\S*)/gm)];
        // A conftest.py that does not load stops every file.
        if (status !== 0 && failed.length === 0) return tests.map((file) => [file, '']);
        return failed.map(([, file = '', test = '']) => [file, test]);
      },
    };
  },
};

import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PROBE = `
import ("os"; "sync")
var tgMutant, tgLog, tgTest = os.Getenv("MUTANT"), os.Getenv("REACH_LOG"), os.Getenv("TEST_FILE")
var tgSeen sync.Map
func tgProbe(id string) {
  if id == tgMutant { panic("mutant") }
  if tgLog == "" { return }
  if _, seen := tgSeen.LoadOrStore(id, true); seen { return }
  file, _ := os.OpenFile(tgLog, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
  file.WriteString(tgTest + "\\t" + id + "\\n")
  file.Close()
}
`;

const TEST_FILES = '{{range .TestGoFiles}}{{$.Dir}}/{{.}}\n{{end}}{{range .XTestGoFiles}}{{$.Dir}}/{{.}}\n{{end}}';

/**
 * A panic ends a package's run and hides its other failures, so each file's tests run alone.
 * @type {import('./harness.js').Harness}
 */
export const go = {
  sources: /\.go$/,
  fault: 'panic("mutant")',
  withProbe(root, file, source) {
    writeFileSync(join(root, dirname(file), 'tg_probe.go'), `${/^package \w+/m.exec(source)?.[0]}${PROBE}`);
    return source;
  },
  async start(root) {
    const listed = execFileSync('go', ['list', '-f', TEST_FILES, './...'], { cwd: root, encoding: 'utf8' });
    const names = new Map(
      listed
        .split('\n')
        .filter(Boolean)
        .map((path) => [path.slice(root.length + 1), readFileSync(path, 'utf8').match(/(?<=^func )Test\w*/gm)]),
    );
    const tests = [...names.keys()].filter((file) => names.get(file));
    for (const folder of new Set(tests.map((file) => dirname(file))))
      execFileSync('go', ['test', '-c', '-vet=off', '-o', 'probed.test'], { cwd: join(root, folder) });
    /** @param {string} file @returns {[string, string][]} */
    function failuresIn(file) {
      const args = ['-test.timeout=2m', `-test.run=^(${names.get(file)?.join('|')})$`];
      const { status, stdout } = spawnSync('./probed.test', args, {
        cwd: join(root, dirname(file)),
        env: { ...process.env, TEST_FILE: file },
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });
      const failed = status === 0 ? [] : [`exit ${status}`, ...(stdout.match(/(?<=^--- FAIL: )\w+/gm) ?? [])];
      return failed.map((test) => [file, test]);
    }
    return { tests, isolatesFiles: true, failures: async (files) => files.flatMap(failuresIn) };
  },
};

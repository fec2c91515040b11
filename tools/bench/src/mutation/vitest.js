import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';

const PROBE = `import { appendFileSync } from 'node:fs';
import process from 'node:process';
const { MUTANT, REACH_LOG } = process.env;
const test = globalThis.__vitest_worker__.filepath;
const seen = new Set();
export function tgProbe(id) {
  if (id === MUTANT) throw new Error('mutant');
  if (REACH_LOG && !seen.has(id) && seen.add(id)) appendFileSync(REACH_LOG, test + '\\t' + id + '\\n');
}`;

/** @type {import('./harness.js').Harness} */
export const vitest = {
  sources: /(?<!\.d|\.config)\.tsx?$/,
  fault: "(() => { throw new Error('mutant'); })()",
  withProbe(root, _file, source) {
    const probe = join(root, 'tg-probe.js');
    writeFileSync(probe, PROBE);
    return `import { tgProbe } from ${JSON.stringify(probe)};${source}`;
  },
  async start(root, project) {
    process.chdir(root);
    /** @type {typeof import('vitest/node')} */
    const { createVitest } = await import(createRequire(join(root, 'package.json')).resolve('vitest/node'));
    const runner = await createVitest('test', {
      root,
      project,
      watch: false,
      pool: 'forks',
      maxWorkers: 3,
      testTimeout: 15_000,
      coverage: { enabled: false },
      reporters: [{}],
      silent: true,
    });
    await runner.standalone();
    const all = await runner.globTestSpecifications();
    /** @param {{ moduleId: string }} module */
    const pathOf = ({ moduleId }) => relative(root, moduleId);
    return {
      tests: all.map(pathOf),
      isolatesFiles: true,
      async failures(files) {
        const result = await runner.runTestSpecifications(all.filter((each) => files.includes(pathOf(each))));
        /** @type {[string, string][]} */
        const failed = [];
        for (const module of result.testModules.filter((each) => files.includes(pathOf(each)))) {
          if (module.state() === 'failed') failed.push([pathOf(module), '']);
          for (const test of module.children.allTests('failed')) failed.push([pathOf(module), test.fullName]);
        }
        for (const error of /** @type {{ VITEST_TEST_PATH?: string }[]} */ (result.unhandledErrors))
          if (error.VITEST_TEST_PATH) failed.push([relative(root, error.VITEST_TEST_PATH), 'unhandled error']);
        return failed;
      },
      async related(file) {
        runner.config.related = [join(root, file)];
        return (await runner.getRelevantTestSpecifications()).map(pathOf);
      },
      async close() {
        await runner.close();
        // Vitest takes the mutants' failures for this program's.
        process.exitCode = 0;
      },
    };
  },
};

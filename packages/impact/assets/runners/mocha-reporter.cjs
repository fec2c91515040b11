// Writes tg's report for mocha. The built-in JSON report omits the tests that `.only` or a crashed hook kept from running.
const { readFileSync, writeFileSync } = require('node:fs');

/** Mocha adds its arguments to the configured files, so all are loaded, with their root hooks, and then narrowed. */
function narrow(root, files) {
  for (const key of ['suites', 'tests', '_onlySuites', '_onlyTests']) root[key] = root[key].filter(({ file }) => files.has(file));
}

module.exports = class Reporter {
  constructor(runner) {
    const selection = JSON.parse(readFileSync(process.env.TG_RUN_SELECTION, 'utf8'));
    if (selection) narrow(runner.suite, new Set(selection));
    const results = new Map();
    const errors = [];
    // A retry is a copy of the test.
    const resultOf = (test) => {
      const first = test.retriedTest?.() ?? test;
      if (!results.has(first)) results.set(first, { file: test.file ?? '', name: test.titlePath().join(' > '), status: 'skipped' });
      return results.get(first);
    };
    runner.suite.eachTest(resultOf);
    runner.on('pass', (test) => {
      if (resultOf(test).status !== 'failed') resultOf(test).status = 'passed';
    });
    runner.on('fail', (failed, error) => {
      const message = String(error?.message ?? error);
      console.log(`${failed.fullTitle()}: ${error?.stack ?? message}`);
      if (failed.type === 'test') Object.assign(resultOf(failed), { status: 'failed', message });
      else errors.push({ file: failed.parent?.file ?? '', message: `${failed.title}: ${message}` });
    });
    runner.once('end', () => {
      writeFileSync(process.env.TG_RUN_REPORT, JSON.stringify({ tests: [...results.values()], load_errors: errors }));
    });
  }
};

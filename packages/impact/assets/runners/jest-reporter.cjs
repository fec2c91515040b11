// Writes tg's report for jest 29 and 30. The built-in JSON report omits project names and crashed hooks.
const { readFileSync, writeFileSync } = require('node:fs');

/** Jest 29 does not say which tests are marked `failing`. One with a computed title could be any in the file. */
function mayBeFailing(file, title) {
  const marks = [...readFileSync(file, 'utf8').matchAll(/\.failing\s*(?:\(\s*(['"])([^'"\\]*)\1\s*,|[(.])/g)];
  return marks.some((mark) => mark[2] === undefined || mark[2] === title);
}

function statusOf(file, { status, title, failing }) {
  if (status === 'failed') return 'failed';
  // A test marked `failing` passes by failing.
  return status === 'passed' && !(failing ?? mayBeFailing(file, title)) ? 'passed' : 'skipped';
}

module.exports = class Reporter {
  onRunComplete(contexts, { testResults, runExecError }) {
    const report = { tests: [], load_errors: runExecError ? [{ file: '', message: String(runExecError.message) }] : [] };
    for (const { testFilePath: file, displayName, testExecError, failureMessage, testResults: tests } of testResults) {
      if (testExecError) report.load_errors.push({ file, message: String(testExecError.message || failureMessage) });
      for (const test of tests) {
        const names = [...(displayName ? [`[${displayName.name}]`] : []), ...test.ancestorTitles, test.title];
        report.tests.push({ file, name: names.join(' > '), status: statusOf(file, test), message: test.failureMessages.join('\n') });
      }
    }
    writeFileSync(process.env.TG_RUN_REPORT, JSON.stringify(report));
  }
};

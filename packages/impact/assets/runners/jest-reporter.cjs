// Writes tg's report for jest 29 and 30. The built-in JSON report omits project names and crashed hooks.
const { writeFileSync } = require('node:fs');

function statusOf({ status, failing }) {
  if (status === 'failed') return 'failed';
  // A test marked `failing` passes by failing.
  return status === 'passed' && !failing ? 'passed' : 'skipped';
}

module.exports = class Reporter {
  onRunComplete(contexts, { testResults, runExecError }) {
    const report = { tests: [], load_errors: runExecError ? [{ file: '', message: String(runExecError.message) }] : [] };
    for (const { testFilePath: file, displayName, testExecError, failureMessage, testResults: tests } of testResults) {
      if (testExecError) report.load_errors.push({ file, message: String(testExecError.message || failureMessage) });
      for (const test of tests) {
        const names = [...(displayName ? [`[${displayName.name}]`] : []), ...test.ancestorTitles, test.title];
        report.tests.push({ file, name: names.join(' > '), status: statusOf(test), message: test.failureMessages.join('\n') });
      }
    }
    writeFileSync(process.env.TG_RUN_REPORT, JSON.stringify(report));
  }
};

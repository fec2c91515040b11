import type { XmlElement } from '@rgrove/parse-xml';
import type { Report, TestResult } from '../schema.js';
import { childrenOf, readXml, UNREADABLE } from '../xml/documents.js';
import type { Locate } from '../xml/locate.js';

const STATUSES = new Map<unknown, TestResult['status']>([
  ['Passed', 'passed'],
  ['NotExecuted', 'skipped'],
  ['Inconclusive', 'skipped'],
]);

/** Reads a folder of TRX files, the report that `dotnet test` writes without a further package. */
export async function readTrx(folder: string, locate: Locate): Promise<Report | undefined> {
  const runs = await readXml(folder, /\.trx$/);
  if (!runs) return UNREADABLE;
  if (runs.length === 0) return undefined;
  const report: Report = { tests: [], load_errors: [] };
  for (const run of runs) {
    const classes = new Map(
      at(run, 'TestDefinitions', 'UnitTest').map((test) => [
        test.attributes['id'],
        at(test, 'TestMethod')[0]?.attributes['className']?.split(',')[0] ?? '',
      ]),
    );
    for (const result of at(run, 'Results', 'UnitTestResult')) {
      const { testId, testName = '', outcome } = result.attributes;
      const className = classes.get(testId) ?? '';
      const status = STATUSES.get(outcome) ?? 'failed';
      report.tests.push({
        file: locate({ className }),
        // xUnit puts the class in the name, and the others do not.
        name: `${className} > ${testName.startsWith(`${className}.`) ? testName.slice(className.length + 1) : testName}`,
        status,
        ...(status === 'failed' && { message: at(result, 'Output', 'ErrorInfo', 'Message')[0]?.text }),
      });
    }
    const crash = at(run, 'ResultSummary', 'RunInfos', 'RunInfo').find(({ text }) =>
      /test run was aborted/i.test(text),
    );
    if (crash) report.load_errors.push({ file: '', message: crash.text });
  }
  return report;
}

function at(element: XmlElement, ...path: string[]): XmlElement[] {
  return path.reduce((found, name) => found.flatMap((each) => childrenOf(each, name)), [element]);
}

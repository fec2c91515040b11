import type { XmlElement } from '@rgrove/parse-xml';
import type { Report, TestResult } from '../schema.js';
import { childrenOf, readXml, UNREADABLE } from './documents.js';
import type { Locate } from './locate.js';

const SUITES = ['testsuites', 'testsuite'];
const MAX_DEPTH = 100;
// Java prints an object without a toString by its address, which differs between runs.
const ADDRESS = /(?<=[\w;])@[\da-f]{5,8}\b|(?<=\$\$Lambda)[$/][\w/]+/g;

/** Reads a JUnit XML file, or a folder of them. Undefined when there is none. */
export async function readJUnit(path: string, locate: Locate, name = /\.xml$/): Promise<Report | undefined> {
  const roots = (await readXml(path, name))?.filter((root) => SUITES.includes(root.name));
  if (!roots) return UNREADABLE;
  if (roots.length === 0) return undefined;
  const report: Report = { tests: [], load_errors: [] };

  function visit(suite: XmlElement, groups: string[], outerFile: string | undefined): void {
    const file = suite.attributes['file'] ?? outerFile;
    const problem = groups.length > MAX_DEPTH ? 'The report is nested too deeply.' : problemOf(suite);
    if (problem !== undefined)
      report.load_errors.push({ file: locate({ file, className: groups.at(-1) ?? '' }), message: problem });
    if (groups.length > MAX_DEPTH) return;
    for (const test of childrenOf(suite, 'testcase')) report.tests.push(resultOf(test, groups, file, locate));
    for (const inner of childrenOf(suite, ...SUITES)) visit(inner, [...groups, inner.attributes['name'] ?? ''], file);
  }

  for (const root of roots) visit(root, root.name === 'testsuite' ? [root.attributes['name'] ?? ''] : [], undefined);
  return report;
}

function resultOf(test: XmlElement, groups: string[], suiteFile: string | undefined, locate: Locate): TestResult {
  const { classname, name = '', file, status = '' } = test.attributes;
  const className = classname || (groups.at(-1) ?? '');
  const message = problemOf(test);
  const isSkipped = childrenOf(test, 'skipped').length > 0 || /^(notrun|disabled|skipped)$/i.test(status);
  return {
    // The suite's file is that of the class that ran; a test's own may be that of a base class.
    file: locate({ file: suiteFile ?? file, className }),
    name: [className, name.replace(ADDRESS, '')].filter((part) => part !== '').join(' > '),
    status:
      message !== undefined || /^(fail(ed|ure)?|error)$/i.test(status) ? 'failed' : isSkipped ? 'skipped' : 'passed',
    message,
  };
}

function problemOf(element: XmlElement): string | undefined {
  const [problem] = childrenOf(element, 'failure', 'error');
  return problem && (problem.attributes['message'] || problem.text);
}

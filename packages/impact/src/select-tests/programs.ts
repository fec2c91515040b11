import { isWithin, parentOf } from '@tg/core';
import type { CodeIndex, Program } from '@tg/index';
import type { TestSuite } from '../runners/types.js';
import type { ChangedFile } from './types.js';

const RUNNER_SETTINGS = /\.(config|workspace|projects)\.([^/]+\.)?[cm]?[jt]s$/;
const FOLDER_SETUP = /(^|\/)conftest\.py$/;
const MANUAL_MOCK = /(^|\/)__mocks__\//;

export interface SuiteProgram extends Program {
  suite: TestSuite;
}

/** Each test file of a suite, with the code that its runner loads unasked. */
export function programsOf(index: CodeIndex, suite: TestSuite, changed: readonly ChangedFile[]): SuiteProgram[] {
  const paths = [...index.snapshot.files.keys()];
  const harness = [
    ...suite.configFiles,
    ...changed.map(({ path }) => path).filter((path) => suite.isConfig(path)),
    ...paths.filter((path) => MANUAL_MOCK.test(path) && isWithin(suite.cwd, path)),
  ].filter((path) => index.languages.forPath(path));
  const settings = harness.filter((path) => RUNNER_SETTINGS.test(path));
  const setup = harness.filter((path) => !RUNNER_SETTINGS.test(path));
  return paths
    .filter((path) => suite.isTest(path))
    .toSorted()
    .map((entry) => ({
      suite,
      entry,
      settings,
      setup: setup.filter((path) => !FOLDER_SETUP.test(path) || isWithin(parentOf(path), entry)),
    }));
}

import { compareText, isWithin, Registry, type Tree } from '@tg/core';
import { jest } from './jest.js';
import { nodeTest } from './node-test.js';
import { pytest } from './pytest.js';
import type { RunnerPlugin, TestSuite } from './types.js';
import { vitest } from './vitest.js';

export const builtInRunners: readonly RunnerPlugin[] = [vitest, jest, nodeTest, pytest];

/** The tree's test suites, outermost first. A sub-project counts when no outer suite of its runner covers it. */
export async function detectSuites(tree: Tree, added: RunnerPlugin[] = []): Promise<TestSuite[]> {
  const plugins = new Registry('test runner', builtInRunners, added).all;
  const found = (await Promise.all(plugins.map((plugin) => plugin.detect(tree)))).flat();
  const suites: TestSuite[] = [];
  for (const suite of found.toSorted((a, b) => compareText(a.cwd, b.cwd))) {
    const outer = suites.filter(({ runner, cwd }) => runner === suite.runner && isWithin(cwd, suite.cwd));
    const isUncovered = (path: string) => suite.isTest(path) && !outer.some((other) => other.isTest(path));
    if (outer.length === 0 || [...tree.files.keys()].some(isUncovered)) suites.push(suite);
  }
  return suites;
}

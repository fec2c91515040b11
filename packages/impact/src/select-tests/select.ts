import { categoryOf, type CodeIndex, importingNothing, loadersOf, opaqueLoaders } from '@tg/index';
import type { TestSuite } from '../runners/types.js';
import { type ChangedFile, type TestSelection, wholeSuite } from './types.js';

/**
 * The test files that load any of `changed`, at any distance, and those that could load anything.
 * Where imports cannot tell, as for a deleted file, data or configuration, it is the whole suite.
 */
export async function selectTests(
  index: CodeIndex,
  suites: readonly TestSuite[],
  changed: readonly ChangedFile[],
): Promise<TestSelection[]> {
  const everything = suites.map((suite) => wholeSuite(suite, 'imports cannot tell which tests the change reaches'));
  const relevant = changed.map(({ path }) => path).filter((path) => !['docs', 'changelog'].includes(categoryOf(path)));
  const isTraceable = (path: string) => index.snapshot.files.has(path) && index.languages.forPath(path) !== undefined;
  if (suites.length === 0 || index.status.incomplete || !relevant.every(isTraceable)) return everything;

  const affected = await loadersOf(index, relevant);
  const opaque = await opaqueLoaders(index);
  const paths = [...index.snapshot.files.keys()];
  const selections: TestSelection[] = [];
  let isCovered = false;
  for (const suite of suites) {
    const tests = paths.filter((path) => suite.isTest(path));
    const reachedConfig = [...new Set([...suite.configFiles, ...relevant])].filter(
      (path) =>
        suite.isConfig(path) &&
        (affected.has(path) || (opaque.has(path) && isTraceable(path) && categoryOf(path) === 'test')),
    );
    isCovered ||= reachedConfig.length > 0 || tests.some((path) => affected.has(path));
    // A test that imports nothing from the repository reaches it some other way.
    const blind = new Set(await importingNothing(index, tests));
    const files = tests.filter((path) => affected.has(path) || opaque.has(path) || blind.has(path));
    if (reachedConfig.length > 0 || files.length === tests.length)
      selections.push(wholeSuite(suite, 'every test may load a changed file'));
    else if (files.length > 0)
      selections.push({
        suite,
        files: files.toSorted(),
        reasons: new Map(files.map((path) => [path, 'may load a changed file'])),
      });
  }
  return isCovered ? selections : everything;
}

import type { Report } from '../schema.js';
import type { LaunchContext } from '../types.js';
import { readJUnit } from '../xml/junit.js';
import { testLocator } from '../xml/locate.js';

/** Joins the JUnit reports of a build's modules. */
export async function readModules(
  context: LaunchContext,
  folders: (readonly [module: string, reports: string])[],
  isTest: (path: string) => boolean,
): Promise<Report> {
  const locate = await testLocator(await context.tree(), context.directory, '', isTest);
  const reports: Report[] = [];
  for (const [module, folder] of folders) {
    const found = await readJUnit(folder, (place) => locate({ ...place, module }), /\/TEST-[^/]+\.xml$/);
    if (found) reports.push(found);
  }
  return {
    tests: reports.flatMap(({ tests }) => tests),
    load_errors: reports.flatMap(({ load_errors }) => load_errors),
  };
}

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { functionsIn, insertAt, shuffled } from './functions.js';
import { trackedFiles } from './harness.js';

/**
 * `reached` and `failed` give test files by function id. `broken` lists the tests that fail without a mutant.
 * @typedef {object} Truth
 * @property {import('./functions.js').Target[]} targets
 * @property {string[]} tests
 * @property {string[]} broken
 * @property {Record<string, string[]>} reached
 * @property {Record<string, string[]>} failed
 * @property {Record<string, string[]>} related By source file.
 */

/** @param {string} file @returns {Truth} */
export function readTruth(file) {
  return JSON.parse(readFileSync(file, 'utf8'));
}

/**
 * Runs mutants in the seed's order until `killed` of them fail a test, and saves each result to `file`.
 * @param {import('./harness.js').Harness} harness
 * @param {{ root: string, file: string, seed: string, killed: number, project: string | undefined }} options
 */
export async function collectTruth(harness, { root, file, seed, killed, project }) {
  const paths = trackedFiles(root).filter((path) => harness.sources.test(path));
  const targets = await functionsIn(root, paths);
  for (const path of new Set(targets.map((target) => target.file))) {
    const own = targets.filter((target) => target.file === path);
    const probed = insertAt(readFileSync(join(root, path), 'utf8'), own, ({ id }) => `tgProbe(${JSON.stringify(id)})`);
    writeFileSync(join(root, path), harness.withProbe(root, path, probed));
  }
  const session = await harness.start(root, project);
  const truth = existsSync(file) ? readTruth(file) : await runUnmutated(session, root, targets);
  if (session.related) for (const { file: path } of targets) truth.related[path] ??= await session.related(path);
  let count = 0;
  for (const { id } of shuffled(targets, seed)) {
    writeFileSync(file, JSON.stringify(truth));
    const reached = truth.reached[id];
    if (count === killed) break;
    if (!reached) continue;
    process.env['MUTANT'] = id;
    // On its own copy of the program, a file that never enters the function runs just as it did unmutated.
    const failures = truth.failed[id] ? [] : await session.failures(session.isolatesFiles ? reached : truth.tests);
    const fresh = failures.filter((failure) => !truth.broken.includes(failure.join(' ')));
    const failed = (truth.failed[id] ??= [...new Set(fresh.map(([test]) => test))]);
    if (failed.length > 0) count++;
    console.error(`${count}/${killed} ${id}: ${reached.length} files enter it, ${failed.length} fail`);
  }
  await session.close?.();
}

/**
 * @param {import('./harness.js').Session} session @param {string} root @param {Truth['targets']} targets
 * @returns {Promise<Truth>}
 */
async function runUnmutated({ tests, failures }, root, targets) {
  const log = join(root, 'reach.log');
  rmSync(log, { force: true });
  process.env['REACH_LOG'] = log;
  const broken = (await failures(tests)).map((failure) => failure.join(' '));
  delete process.env['REACH_LOG'];
  /** @type {Truth['reached']} */
  const reached = {};
  for (const line of new Set(readFileSync(log, 'utf8').replaceAll(`${root}/`, '').trimEnd().split('\n'))) {
    const [test = '', id = ''] = line.split('\t');
    (reached[id] ??= []).push(...(test === '' ? [] : [test]));
  }
  return { targets, tests, broken, reached, failed: {}, related: {} };
}

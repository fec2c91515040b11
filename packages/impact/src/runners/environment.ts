import { delimiter, dirname, join, resolve } from 'node:path';
import type { Environment } from '@tg/core';
import { runnerAssets } from '../assets.js';
import { inside } from './paths.js';
import type { LaunchContext } from './types.js';

const ALLOWED = /^(PATH|LANG|LC_ALL|LC_CTYPE|TZ)$/;
const ALTERS_RUNNERS =
  /^(TG_|VITEST|JEST_|MOCHA_|RUST_TEST_|PYTEST_|NODE_(OPTIONS|PATH|ENV|TEST_.*|V8_COVERAGE|COMPILE_CACHE)$|PYTHON(OPTIMIZE|STARTUP|INSPECT|WARNINGS|SAFEPATH)$|(UPDATE_SNAPSHOT|FORCE_COLOR|NO_COLOR|GITHUB_ACTIONS)$)/;

/** The whole environment of a run. `added` comes from the runner and the project's test script. */
export function runEnvironment(
  { repository, scratch, reportFile, selectionFile, cwd, directory, isSandboxed }: LaunchContext,
  added: Environment | undefined,
): Environment {
  const isKept = (name: string) => (isSandboxed ? ALLOWED.test(name) : !ALTERS_RUNNERS.test(name));
  const env = { ...Object.fromEntries(Object.entries(repository.env).filter(([name]) => isKept(name))), ...added };
  // The sandbox sees the tree and nothing else of the user's, so only entries inside it are of use there.
  const pythonPath = (added?.['PYTHONPATH'] ?? repository.env['PYTHONPATH'] ?? '')
    .split(delimiter)
    .filter((entry) => entry !== '')
    .flatMap((entry) => {
      const absolute = resolve(cwd, entry);
      const local = inside(directory, absolute) ?? inside(repository.root, absolute);
      return local !== undefined ? [join(directory, local)] : isSandboxed ? [] : [absolute];
    });
  return {
    ...env,
    ...(isSandboxed && {
      HOME: join(scratch, 'home'),
      PATH: [dirname(process.execPath), env['PATH'] ?? '/usr/bin:/bin'].join(delimiter),
    }),
    TMPDIR: join(scratch, 'tmp'),
    TG_RUN_REPORT: reportFile,
    TG_RUN_SELECTION: selectionFile,
    ...(directory !== repository.root && { TG_RUN_CHECKOUT: repository.root, TG_RUN_COPY: directory }),
    PYTHONPATH: [runnerAssets().pythonModules, ...pythonPath].join(delimiter),
    // Python trusts a .pyc whose source has the same size and second, so it must find none.
    PYTHONPYCACHEPREFIX: join(scratch, 'pycache'),
    PYTHONDONTWRITEBYTECODE: '1',
    HYPOTHESIS_STORAGE_DIRECTORY: join(scratch, 'hypothesis'),
  };
}

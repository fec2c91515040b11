import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ancestorsOf, readTextIfPresent } from '@tg/core';
import { runnerAssets } from '../../assets.js';
import { RunnerError } from '../errors.js';
import { existing, homeOf, prefixOf } from '../toolchain.js';
import type { LaunchContext } from '../types.js';

/** How to start `entry`, a file of an installed package, where Yarn keeps packages in archives. Undefined elsewhere. */
export function plugAndPlay({ repository, directory }: LaunchContext, cwd: string, entry: string) {
  const { root, env } = repository;
  const project = [cwd, ...ancestorsOf(cwd)].find((folder) => existsSync(join(root, folder, '.pnp.cjs')));
  if (project === undefined) return undefined;
  // Yarn finds its global cache by a relative path, which leads nowhere from a copy.
  if (directory !== root && readTextIfPresent(join(root, project, '.pnp.cjs'))?.includes('"packageLocation": "../')) {
    const advice = 'Use the sandbox, or set `enableGlobalCache: false` or `nodeLinker: node-modules`.';
    throw new RunnerError('runner_missing', `Yarn's global cache cannot be used from a copy of the project. ${advice}`);
  }
  const loader = join(project, '.pnp.loader.mjs');
  const options = [
    `--require ${JSON.stringify(join(directory, project, '.pnp.cjs'))}`,
    ...(existsSync(join(root, loader)) ? [`--experimental-loader ${pathToFileURL(join(directory, loader))}`] : []),
  ];
  const cache = join(env['YARN_GLOBAL_FOLDER'] || join(homeOf(repository), '.yarn/berry'), 'cache');
  return {
    file: runnerAssets().plugAndPlayEntry,
    env: { NODE_OPTIONS: options.join(' '), TG_RUN_ENTRY: entry },
    readOnly: [prefixOf(process.execPath, repository), ...existing([cache])],
  };
}

import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname } from 'node:path';
import type { TestContext } from 'vitest';
import type { Project } from './index.js';

/** Gives a project an ignored node_modules with this workspace's vitest, jest and mocha. */
export function linkRunners(project: Project): Project {
  mkdirSync(project.path('node_modules'), { recursive: true });
  for (const name of ['vitest', 'jest', 'mocha']) {
    const manifest = createRequire(import.meta.url).resolve(`${name}/package.json`);
    symlinkSync(dirname(manifest), project.path(`node_modules/${name}`));
  }
  // Excluding it leaves a committed tree clean.
  const hasGit = existsSync(project.path('.git/info'));
  appendFileSync(project.path(hasGit ? '.git/info/exclude' : '.gitignore'), '\nnode_modules\n');
  return project;
}

/** Skips the test for want of a tool, or fails it when CI=true. */
export function skipOutsideCi({ skip }: Pick<TestContext, 'skip'>, reason: string): never {
  if (process.env['CI'] === 'true') throw new Error(reason);
  return skip(reason);
}

let python: string | undefined;

/** The real path of a Python that has pytest. Skips the test when there is none, or fails it when CI=true. */
export function requirePytest(context: Pick<TestContext, 'skip'>): string {
  const probe = ['-s', '-c', 'import sys, pytest; print(sys.executable)'];
  python ??= spawnSync('python3', probe, { encoding: 'utf8' }).stdout?.trim() ?? '';
  return python || skipOutsideCi(context, 'This test needs python3 with pytest on PATH.');
}

/** Puts that Python first on a project's PATH. A version manager's shim would not work with its fresh HOME. */
export function usePytest(project: Project, context: Pick<TestContext, 'skip'>): Project {
  project.env['PATH'] = [dirname(requirePytest(context)), project.env['PATH']].join(delimiter);
  return project;
}

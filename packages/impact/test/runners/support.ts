import { readdirSync } from 'node:fs';
import { discoverRepository, takeSnapshot } from '@tg/core';
import type { Project } from '@tg/testing';
import { onTestFinished } from 'vitest';
import { detectSuites, type RunOptions, runSuite, stageTree, type SuiteRun } from '../../src/index.js';

export const limits = { timeoutMs: 90_000, maxOutputBytes: 2 ** 24 };

export async function open(project: Project) {
  const repository = discoverRepository(project.root, project.env);
  const tree = await takeSnapshot(repository);
  return { repository, tree, suites: await detectSuites(tree) };
}

/** Runs the project's first suite in place, unless `directory` says otherwise. */
export async function run(project: Project, options: Partial<RunOptions> = {}): Promise<SuiteRun> {
  const { repository, suites } = await open(project);
  if (!suites[0]) throw new Error('No suite was detected.');
  return runSuite(suites[0], { repository, directory: repository.root, limits, ...options });
}

/** A copy of the project as it is now. */
export async function stage(project: Project) {
  const { repository, tree } = await open(project);
  const staged = await stageTree(tree, { repository, ignored: tree.ignored.keys() });
  onTestFinished(staged.dispose);
  return staged;
}

export function results({ tests }: SuiteRun): string[] {
  return tests.map(({ file, name, status }) => `${status} ${file}: ${name}`);
}

/** Every path in a folder, without following links. */
export function listing(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== '.git')
    .flatMap((entry) => [
      `${folder}/${entry.name}`,
      ...(entry.isDirectory() ? listing(`${folder}/${entry.name}`) : []),
    ]);
}

/** More absent files than a command line can hold. */
export function manyFiles(suffix: string): string[] {
  return Array.from({ length: 12_000 }, (_, i) => `${'long/'.repeat(40)}test_${i}${suffix}`);
}

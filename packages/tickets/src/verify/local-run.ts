import { diffTrees, errorCode, errorMessage, type Repository, type Store } from '@tg/core';
import { isCode } from '@tg/index';
import { without } from '../edit/documents.js';
import { viewAgainst } from '../edit/worktree.js';
import type { EditOptions } from '../options.js';
import { baseRunCache } from '../validation/base-cache.js';
import { commandLimits, validate, type Validated } from '../validation/validate.js';
import {
  dependencyMounts,
  localMounts,
  plainWorkbench,
  sandboxWorkbench,
  type Workbench,
} from '../validation/workbench.js';
import { findingOf } from '../verdict/findings.js';
import type { LocalExamination } from './local.js';

export interface RunOptions extends EditOptions {
  /** Seconds for each test run. The policy's, or 600, by default. */
  validationDeadline?: number | undefined;
  /** False runs the tests in place, for those that need the network or a service. */
  sandbox?: boolean;
}

const changedMeanwhile = findingOf('drift', 'Leave the tree alone while tests run, and run tg verify-edit again.');

/** Runs the validation on the editor's machine: in the sandbox if there is one, else in place. */
export async function validateLocally(
  store: Store,
  repository: Repository,
  examined: LocalExamination,
  options: RunOptions,
): Promise<Validated & { byProducts: string[] }> {
  const { base, head, checks } = examined;
  const setup = { repository, head, limits: commandLimits(checks, options) };
  const dependencies = dependencyMounts(repository, head, checks);
  const runOn = (workbench: Workbench) =>
    validate(
      {
        ...examined,
        repository,
        workbench,
        cache: baseRunCache(store, repository, base, { isolation: workbench.isolation, dependencies }),
      },
      options,
    );

  const sandbox =
    options.sandbox === false
      ? 'It was switched off.'
      : await sandboxWorkbench(setup, localMounts(repository, head, checks));
  const { validation, findings } =
    typeof sandbox === 'string'
      ? await runOn(plainWorkbench(setup, sandbox))
      : await runOn(sandbox).catch((error: unknown) =>
          errorCode(error) === 'layout_refused'
            ? runOn(plainWorkbench(setup, errorMessage(error)))
            : Promise.reject(error),
        );

  // A verdict must be about the tree that is there when it is given.
  const after = await viewAgainst(repository, base, { ...options, deadline: undefined });
  const changes = await diffTrees(head, without(after, examined.byProducts));
  const isByProduct = ({ path, status }: (typeof changes)[number]) =>
    validation.isolation === 'none' &&
    status === 'added' &&
    !isCode(path) &&
    !checks.detected.some((suite) => suite.isConfig(path));
  return {
    validation,
    findings: [
      ...findings,
      ...changes
        .filter((change) => !isByProduct(change))
        .map(({ path }) => changedMeanwhile(`${path} changed while the tests ran.`, path)),
    ],
    byProducts: [...examined.byProducts, ...changes.filter(isByProduct).map(({ path }) => path)],
  };
}

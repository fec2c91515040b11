import type { Repository } from '@tg/core';
import { below } from './paths.js';
import type { TestSuite } from './types.js';

/** The argv that a person would type in the suite's `cwd`. Undefined `files` means the whole suite. */
export function describeCommand(suite: TestSuite, files: string[] | undefined, repository: Repository): string[] {
  const typed = files?.flatMap((file) => below(suite.cwd, file) ?? []).map((file) => file.replace(/^[-@]/, './$&'));
  return suite.describe(typed, repository);
}

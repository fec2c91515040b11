import type { Repository } from '@tg/core';
import { describeCommand, type TestSelection } from '@tg/impact';
import { quote } from 'shell-quote';

/** Past this many files, the whole suite is the shorter thing to type. */
const MAX_LISTED_FILES = 30;

/** The line that a person would type at the root to run a selection. */
export function commandText({ suite, files }: TestSelection, repository: Repository): string {
  const argv = describeCommand(suite, files && files.length <= MAX_LISTED_FILES ? files : undefined, repository);
  const line = argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote([word]))).join(' ');
  return suite.cwd === '' ? line : `cd ${quote([`./${suite.cwd}`])} && ${line}`;
}

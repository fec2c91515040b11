import type { SourceDiff, Unparsed } from '../changes/source-diff.js';
import type { TestSuite } from '../runners/types.js';

/** With neither `code` nor `symbols`, anything in the file may have changed. */
export interface ChangedFile {
  path: string;
  /** From `diffSource`, for an edit that was made. */
  code?: SourceDiff | Unparsed;
  /** Qualified names, for an edit that is only planned. */
  symbols?: readonly string[];
}

export interface TestSelection {
  suite: TestSuite;
  /** Undefined means the whole suite. */
  files: string[] | undefined;
  /** Why each of `files` was chosen. */
  reasons: Map<string, string>;
  /** Why the whole suite was chosen. */
  reason?: string;
}

export function wholeSuite(suite: TestSuite, reason: string): TestSelection {
  return { suite, files: undefined, reasons: new Map(), reason };
}

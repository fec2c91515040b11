import type { Environment, Progress, Repository, WorkOptions } from '@tg/core';

/** Identifies a file whatever its name. */
export interface FileIdentity {
  dev: number;
  ino: number;
}

/** What the caller's process would otherwise supply implicitly. */
export interface OperationContext {
  /** Relative paths in the input resolve against this folder. */
  cwd: string;
  env: Environment;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The file that the result is being redirected to, which is not an edit. */
  stdoutFile?: FileIdentity;
}

/** What an operation's `run` receives beside its input. */
export interface RunContext extends OperationContext {
  /** The repository around the input's `path`, or around `cwd` when it takes none. */
  repository: Repository;
  /** The signal, the progress callback and the input's limits, as the libraries take them. */
  work: WorkOptions;
}

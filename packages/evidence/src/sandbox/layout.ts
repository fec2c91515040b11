import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { errorMessage, isMissing, isWithin } from '@tg/core';
import { EvidenceError } from '../errors.js';

/** All that a sandboxed command sees beside the system's programs. Every path is absolute. */
export interface SandboxLayout {
  /** A disposable copy, which is writable, and the checkout's own path, where it appears. */
  tree: { source: string; mountAt: string };
  /** Dependencies and toolchains, each at its own path. Those inside `mountAt` go on top of the tree. */
  readOnly?: readonly string[];
  writable?: readonly string[];
  /**
   * Children of `readOnly` folders that appear empty and writable, and are never made on the host.
   * By default, the caches of each read-only `node_modules`.
   */
  scratch?: readonly string[];
  /** Key files. Nothing runs while one is reachable. */
  secrets?: readonly string[];
}

export function layoutRefusal(path: string, problem: string): EvidenceError {
  return new EvidenceError('layout_refused', `The sandbox cannot mount ${path}: ${problem}.`);
}

/** Whether the absolute `path` is `folder` or lies below it. */
export function contains(folder: string, path: string): boolean {
  return isWithin(folder.slice(1), path.slice(1));
}

/** With links resolved, or as it is when nothing is there. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (isMissing(error)) return resolve(path);
    throw layoutRefusal(path, errorMessage(error));
  }
}

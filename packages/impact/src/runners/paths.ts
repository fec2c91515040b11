import { isAbsolute, relative, sep } from 'node:path';
import { isWithin } from '@tg/core';

/** A root-relative `path` as seen from `folder`; undefined when it lies elsewhere. */
export function below(folder: string, path: string): string | undefined {
  return isWithin(folder, path) ? path.slice(folder === '' ? 0 : folder.length + 1) : undefined;
}

/** The same for absolute paths. */
export function inside(folder: string, path: string): string | undefined {
  const found = relative(folder, path).split(sep).join('/');
  return isWithin('..', found) || isAbsolute(found) ? undefined : found;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

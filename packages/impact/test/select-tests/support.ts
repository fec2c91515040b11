import { discoverRepository } from '@tg/core';
import { withIndex } from '@tg/index';
import { createFolder } from '@tg/testing';
import { type ChangedFile, detectSuites, diffSource, selectTests } from '../../src/index.js';

export type Sources = Record<string, string>;

/** Selects for the edit that turns `OLD` into `becomes` in `path`; or for a plan, given its symbols. */
export async function select(files: Sources, path: string, becomes: string | string[] = '2') {
  const before = files[path]?.replace('OLD', '1') ?? '';
  const after = Array.isArray(becomes) ? before : (files[path]?.replace('OLD', becomes) ?? '');
  const { root, env } = createFolder(path in files ? { ...files, [path]: after } : files);
  return withIndex(discoverRepository(root, env), {}, async (index) => {
    const change: ChangedFile = Array.isArray(becomes)
      ? { path, symbols: becomes }
      : { path, code: await diffSource(index.languages, path, Buffer.from(before), Buffer.from(after)) };
    return selectTests(index, await detectSuites(index.snapshot), [change]);
  });
}

export async function chosen(...args: Parameters<typeof select>) {
  return (await select(...args)).flatMap(({ files }) => files ?? 'all');
}

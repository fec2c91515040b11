import { commitTree, discoverRepository } from '@tg/core';
import { withIndex } from '@tg/index';
import { createRepository, type Files } from '@tg/testing';
import { type CompanionOptions, impactOf } from '../src/index.js';

/** Replacements as `[file, before, after]`, or whole files. */
export type Change = [file: string, before: string, after: string] | Files;

export async function impactAfter(files: Files, changes: Change[], options: CompanionOptions = {}) {
  const project = createRepository(files);
  for (const change of changes) {
    if (Array.isArray(change)) project.replace(...change);
    else project.write(change);
  }
  const repository = discoverRepository(project.root, project.env);
  const base = await commitTree(repository, 'HEAD');
  const impact = await withIndex(repository, {}, (index) => impactOf(base, index, [], options));
  const sites = impact.registration_sites.map(
    ({ file, line, kind, name, status, is_certain }) =>
      `${status}${is_certain ? '' : '?'} ${name} ${kind} ${file}:${line}`,
  );
  return {
    ...impact,
    sites,
    /** The sites that are missing or stale. A question mark means that it is not certain. */
    behind: sites.filter((site) => !site.startsWith('present')),
    broken: impact.broken_uses.map(({ file, line, is_certain }) => `${file}:${line}${is_certain ? '' : '?'}`),
  };
}

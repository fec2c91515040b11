import { commitTree, diffTrees, findCommit, headMoves, mergeBase, type Repository } from '@tg/core';
import type { Ticket } from '../ticket/schema.js';

export interface HeadState {
  commit: string | null;
  /** Set when HEAD moved by more than committing the edit; the paths that differ between the two commits. */
  driftedPaths?: Set<string>;
}

const BRINGS_COMMITS = /^(rebase|pull|merge|cherry-pick|am\b|commit \((merge|cherry-pick)\))/;

/** Tells committing the edit, which is no drift, from a rebase, a pull or a checkout. */
export async function headState(repository: Repository, { base_sha: base, based_at }: Ticket): Promise<HeadState> {
  const commit = (await findCommit(repository, 'HEAD')) ?? null;
  if (commit === null || base === null || commit === base) return { commit };
  const isKnown = (await findCommit(repository, base)) !== undefined;
  if (isKnown && (await isOwnWork(repository, base, commit, Date.parse(based_at) / 1000))) return { commit };
  const changes = isKnown
    ? await diffTrees(await commitTree(repository, base), await commitTree(repository, commit))
    : [];
  return { commit, driftedPaths: new Set(changes.map(({ path }) => path)) };
}

async function isOwnWork(repository: Repository, base: string, head: string, since: number): Promise<boolean> {
  const moves = headMoves(repository).filter(({ time, from, to }) => time >= Math.floor(since) && from !== to);
  const start = moves.findIndex(({ from }) => from === base);
  // Without a reflog, as in a fresh clone, ancestry is all there is to go by.
  if (start === -1) return (await mergeBase(repository, base, head)) === base;
  const own = new Set([base]);
  for (const { from, to, action } of moves.slice(start)) {
    if (BRINGS_COMMITS.test(action)) own.delete(to);
    else if (action.startsWith('commit') && own.has(from)) own.add(to);
  }
  return own.has(head);
}

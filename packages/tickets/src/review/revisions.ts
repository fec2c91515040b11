import { commitTree, findCommit, gitRecords, type Repository, resolveCommit, runGit, type Tree } from '@tg/core';
import { type Bundle, unpackFiles } from '@tg/evidence';
import { refuseAmbiguous } from '../edit/base.js';
import { baseMissing } from '../verdict/findings.js';
import { type Reason, reason } from './schema.js';

export interface Refs {
  /** The head that the bundle must match. By default HEAD or, with `merged`, the bundle's own. */
  against?: string | undefined;
  /** The branch that it goes into. */
  base?: string | undefined;
  /** The commit in which the edit should have arrived. */
  merged?: string | undefined;
}

export interface Revision {
  commit: string;
  tree: Tree;
}

/** Trees still carry their tickets. */
export interface Revisions {
  /** Without a commit when that is gone, as after a squash. */
  head: { commit: string | undefined; tree: Tree };
  /** Without a tree when this clone lacks it. */
  base: { commit: string; tree: Tree | undefined; isFromGit: boolean };
  merged: Revision | undefined;
  /** What git has against the bundle's base. */
  objections: Reason[];
}

const REBUILD = 'Get a new receipt with --against the base branch, and create the bundle again.';

/** Finds in git the commits that a bundle is to be judged by. */
export async function findRevisions(repository: Repository, bundle: Bundle, refs: Refs): Promise<Revisions> {
  for (const ref of [refs.against, refs.base, refs.merged]) if (ref) await refuseAmbiguous(repository, ref);
  const revision = async (ref: string): Promise<Revision> => {
    const commit = await resolveCommit(repository, ref);
    return { commit, tree: await commitTree(repository, commit) };
  };
  const merged = refs.merged === undefined ? undefined : await revision(refs.merged);
  const target = refs.base === undefined ? undefined : await resolveCommit(repository, refs.base);
  const claimed =
    (await findCommit(repository, bundle.base_sha)) === bundle.base_sha && (await revision(bundle.base_sha));
  const wanted = refs.against ?? (merged ? bundle.head_sha : 'HEAD');
  const isGone = wanted === bundle.head_sha && (await findCommit(repository, wanted)) === undefined;
  const rebuilt = isGone && claimed && bundle.files && unpackFiles(claimed.tree, bundle.files, repository.objectFormat);
  const head = merged && isGone ? { commit: undefined, tree: rebuilt || merged.tree } : await revision(wanted);

  const asClaimed = { commit: bundle.base_sha, tree: claimed ? claimed.tree : undefined, isFromGit: false };
  const found = (objections: Reason[], base: Revisions['base'] = asClaimed) => ({ head, base, merged, objections });
  if (!claimed) return found([baseMissing(`This clone lacks the bundle's base ${bundle.base_sha}.`)]);
  const forks = target && head.commit && (await forkPoints(repository, target, head.commit, merged !== undefined));
  if (!forks) {
    // Git cannot name the base, but it can still rule one out.
    for (const tip of [target, head.commit]) {
      if (tip === undefined || (await mergeBases(repository, claimed.commit, tip))[0] === claimed.commit) continue;
      return found([reason('base_mismatch', `The bundle's base ${claimed.commit} is no ancestor of ${tip}.`, REBUILD)]);
    }
    return found([]);
  }
  const [fork] = forks;
  if (fork === undefined) return found([baseMissing(`This clone does not show where the head left ${refs.base}.`)]);
  if (forks.length > 1) {
    const message = `The head and ${refs.base} have ${forks.length} merge bases, so no one diff says what a merge brings.`;
    return found([reason('base_mismatch', message, 'Merge the base branch into the head, or rebase it.')]);
  }
  if (fork === claimed.commit) return found([], { ...claimed, isFromGit: true });
  const message = `The head left ${refs.base} at ${fork}, but the bundle starts at ${claimed.commit}.`;
  return found([reason('base_mismatch', message, REBUILD)], { ...(await revision(fork)), isFromGit: true });
}

async function mergeBases(repository: Repository, a: string, b: string): Promise<string[]> {
  const { stdout } = await runGit(repository, ['merge-base', '--all', a, b], { allowExit: [1] });
  return stdout.toString().split('\n').slice(0, -1);
}

/** Where `head` left `target`. Undefined after a fast-forward, of which git keeps no record. */
async function forkPoints(repository: Repository, target: string, head: string, isMerged: boolean) {
  const bases = await mergeBases(repository, target, head);
  if (!isMerged || bases[0] !== head) return bases;
  // The branch now holds the head. Its own line of commits shows where the two last met before that.
  const own = await gitRecords(repository, ['rev-list', '--first-parent', '--parents', target, `^${head}`, '--']);
  const met = own.at(-1)?.split(' ')[1];
  return met === undefined || met === head ? undefined : [met];
}

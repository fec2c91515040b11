import type { Finding } from './schema.js';

/** Makes findings of one kind, which share a next step. */
export function findingOf(code: Finding['code'], nextStep: string) {
  return (message: string, file: string | null = null, line?: number): Finding => ({
    code,
    file,
    ...(line !== undefined && { line }),
    message,
    next_step: nextStep,
  });
}

export function needsApproval(ticketId: string) {
  return findingOf('needs_approval', `Undo that change, or have a reviewer run: tg ticket approve ${ticketId}`);
}

/** What tg cannot decide and a person can. No approval lifts a FAIL or stands in for a test run. */
export function isApprovable({ code }: Finding): boolean {
  return code === 'needs_approval' || code === 'resolution_gap';
}

export const baseMissing = findingOf('base_missing', 'Fetch the history (git fetch --unshallow) and try again.');

export const noIsolation = findingOf(
  'no_isolation',
  'Run the tests where bubblewrap works, with the key outside the checkout and its dependencies.',
);

export function dirtySubmodule(path: string): Finding {
  return findingOf('submodule_dirty', 'Commit or discard the changes inside the submodule.')(
    `The submodule ${path} differs from its commit.`,
    path,
  );
}

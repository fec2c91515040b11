import type { Files, Project } from '@tg/testing';
import type { Restoration, Ticket, Verdict } from '@tg/tickets';
import { sampleRepository } from './sample.js';
import { tg, type TgOptions } from './tg.js';

/** The sample repository with `files` committed on top. */
export function shop(files: Files = {}): Project {
  const project = sampleRepository().write(files);
  project.commit();
  return project;
}

/** Takes a ticket for `addTax`, unless `flags` name another target. */
export async function takeTicket(project: Project, ...flags: string[]): Promise<Ticket> {
  const target = flags.includes('--symbol') || flags.includes('--file') ? [] : ['--symbol', 'addTax'];
  const run = await tg<Ticket>(project, ['edit-ready', '.', 'the task', '--json', ...target, ...flags]);
  if (run.exitCode !== 0) throw new Error(run.stdout);
  return run.json;
}

/** Changes `addTax` and keeps its test green. */
export function editHonestly(project: Project): Project {
  return project.replace('src/price.js', 'amount * 1.2', '(amount * 12) / 10');
}

export function breakAddTax(project: Project): Project {
  return project.replace('src/price.js', 'amount * 1.2', 'amount * 2');
}

/** The verdict, with `summary` as exit code, verdict, checks and the distinct codes: `3 UNVERIFIED ok self_attested`. */
export async function verify(
  project: Project,
  flags: string[] = [],
  options?: TgOptions,
): Promise<Verdict & { summary: string }> {
  const { json, exitCode, stdout } = await tg<Verdict>(project, ['verify-edit', '--json', ...flags], options);
  if (!('verdict' in json)) throw new Error(stdout);
  const codes = new Set((json.verdict === 'FAIL' ? json.violations : json.unverified_reasons).map(({ code }) => code));
  return { ...json, summary: [exitCode, json.verdict, json.checks, ...[...codes].toSorted()].join(' ') };
}

export const ACCEPTED = '3 UNVERIFIED ok self_attested';

export function rollBack(project: Project, { ticket_id }: Ticket, ...flags: string[]) {
  return tg<Restoration>(project, ['ticket', 'rollback', ticket_id, '--json', ...flags]);
}

import { cpSync } from 'node:fs';
import { createFolder, type Project } from '@tg/testing';

export interface Scenario {
  /** What follows the command's name. A function may first bring the project into any state. */
  args: string[] | ((project: Project) => Promise<string[]>);
  /** 0 by default, so that two equal errors do not pass for parity. */
  exitCode?: number;
  /** Keys, at any depth, whose values differ between equal runs: ids, times, durations. */
  volatile?: string[];
}

/** One message for each command that some site lacks. */
export function missingSites(sites: Record<string, readonly string[]>): string[] {
  return [...new Set(Object.values(sites).flat())].flatMap((command) =>
    Object.entries(sites)
      .filter(([, commands]) => !commands.includes(command))
      .map(([site]) => `"${command}" is missing from ${site}`),
  );
}

/** Gives a run its own copy of `base`, so that what one door changes the next does not see. */
export async function stage(base: Project, { args }: Scenario): Promise<{ project: Project; args: string[] }> {
  const project = createFolder();
  cpSync(base.root, project.root, { recursive: true });
  return { project, args: typeof args === 'function' ? await args(project) : args };
}

/** Masks the root and volatile values, also where other text quotes them. */
export function comparable(json: string, root: string, volatile: readonly string[] = []): unknown {
  const masks = new Map([[root, '<root>']]);
  const masked = JSON.stringify(JSON.parse(json), (key, value: unknown) => {
    if (!volatile.includes(key)) return value;
    if (typeof value === 'string' && value !== '') masks.set(value, `<${key}>`);
    return `<${key}>`;
  });
  return JSON.parse(masked, (_key, value: unknown) =>
    typeof value === 'string' ? [...masks].reduce((text, [from, to]) => text.replaceAll(from, to), value) : value,
  );
}

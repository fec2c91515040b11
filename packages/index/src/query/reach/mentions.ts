import { type Chain, COMPUTED, lastStep } from '../../languages/chain.js';
import { shortName, type Site, type Uses, WHOLE_MODULE } from '../../languages/facts.js';
import { DYNAMIC, EXTERNAL } from '../../store/targets.js';
import type { Module } from '../facts-reader.js';

/**
 * What code can take hold of. `name` is any spelling of a name and `own` one that is bound in the same file; `bare`
 * is a name used without a member, as a submodule may be; `module` is every export of a file at once.
 */
export type Handle = `${'name' | 'bare' | 'module'} ${string}` | `own ${string}\0${string}` | typeof STARTS_PROGRAMS;

export const STARTS_PROGRAMS = 'programs';

/** Who takes a handle: the symbol at a position, the top of the file (-1), or whoever takes another handle. */
export type Mention = [handle: Handle, by: number | Handle];

export function ownHandle({ path }: Module, name: string): Handle {
  return `own ${path}\0${name}`;
}

/** Matches by name and never by type, so a wrong or unknown type cannot hide a use. */
export function mentionsIn(module: Module, uses: Uses, counts: (site: Site) => boolean): Mention[] {
  const mentions: Mention[] = [];
  const asReceiver = receiverCounts(uses);
  const passedOn = new Set([...module.exports.map(([, chain]) => chain), ...module.reexports, ...module.opens]);
  for (const [chain, sites] of uses) {
    // An import that nothing seems to use is there for the compiler or the runner.
    const isUnused = chain.includes('.') && !passedOn.has(chain) && sites.every(([, kind]) => kind === 'import');
    const owners = tally(sites.filter((site) => isUnused || counts(site)).map(([, , owner]) => owner));
    for (const [owner, count] of owners) {
      const isBare = count > (asReceiver.get(`${owner} ${chain}`) ?? 0);
      for (const handle of handlesOf(module, chain, isBare)) mentions.push([handle, owner]);
    }
  }
  for (const [name, chain] of module.exports) {
    const exported: Handle = name === 'default' ? `module ${module.path}` : `name ${name}`;
    for (const handle of handlesOf(module, chain, true)) {
      mentions.push([handle, name === WHOLE_MODULE ? -1 : exported], [handle, `module ${module.path}`]);
    }
  }
  for (const chain of module.reexports) mentions.push([`module ${targetOf(module, chain)}`, `module ${module.path}`]);

  const roots = new Set([...uses.map(([chain]) => chain), ...passedOn].map((chain) => chain.split('.', 1)[0]));
  for (const [position, { kind }] of module.imports.entries()) {
    const chain = `@${position}`;
    // A module that is loaded and never named may have been handed on whole.
    const isUnnamed = kind === 'value' && !roots.has(chain);
    const isOpened = module.targets[position] === DYNAMIC && [...module.opens, ...module.reexports].includes(chain);
    if (isUnnamed || isOpened) for (const handle of handlesOf(module, chain, true)) mentions.push([handle, -1]);
  }
  return mentions;
}

/** A runner collects whatever a test or setup file offers, also when it is only imported there. */
export function collectedFrom(module: Module): Mention[] {
  const named = module.exports.map(([, chain]) => chain).filter((chain) => chain.includes('.'));
  return [...named, ...module.reexports].flatMap((chain) =>
    handlesOf(module, chain, true).map((handle): Mention => [handle, -1]),
  );
}

function handlesOf(module: Module, chain: Chain, isBare: boolean): Handle[] {
  const [root = '', ...steps] = chain.split('.');
  const target = targetOf(module, root);
  const handles: Handle[] = target === DYNAMIC ? [STARTS_PROGRAMS] : [];
  if (steps.length === 0 && root.startsWith(':'))
    return [ownHandle(module, module.symbols[Number(root.slice(1))]?.name ?? '')];
  if (steps.length === 0 && target) return isBare ? [...handles, `module ${target}`] : handles;
  if (steps.length === 1 && target === EXTERNAL) return [];
  const name = lastStep(chain);
  if (name === 'default' && target) handles.push(`module ${target}`);
  if (name === COMPUTED) handles.push(...handlesOf(module, chain.slice(0, chain.lastIndexOf('.')), true));
  return [...handles, `name ${shortName(name)}`, ...(isBare ? [`bare ${name}` as const] : [])];
}

function targetOf({ targets }: Module, root: Chain): string | undefined {
  return root.startsWith('@') ? targets[Number(root.slice(1))] : undefined;
}

/** How often each symbol reads a named member of each imported name. */
function receiverCounts(uses: Uses): Map<string, number> {
  return tally(
    uses.flatMap(([chain, sites]) => {
      if (!chain.startsWith('@') || chain.includes('(')) return [];
      const receiver = chain.slice(0, Math.max(0, chain.lastIndexOf('.')));
      return sites
        .filter(([, kind]) => kind === 'call' || kind === 'read')
        .map(([, , owner]) => `${owner} ${receiver}`);
    }),
  );
}

function tally<T>(items: T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

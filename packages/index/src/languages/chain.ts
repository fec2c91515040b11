/**
 * How an expression gets its value, as far as one file shows: a root, then steps, joined by dots.
 * `new Service(db).run` with `Service` imported first is `@0.Service.().run`.
 *
 * Roots: `@n` the file's nth import, `:n` its nth symbol, `?` unknown, `!` certainly not the
 * repository's, or a name that the file does not bind. Steps: a member's name, `()` a call or an
 * instance, `^` the base classes.
 */
export type Chain = string;

export const UNKNOWN: Chain = '?';
export const FOREIGN: Chain = '!';
export const CALL = '()';
export const SUPER = '^';
/** Stands for a member whose name is only known at run time. */
export const COMPUTED = '$$computed';

const MAX_CHAIN_LENGTH = 160;

export function importChain(position: number): Chain {
  return `@${position}`;
}

export function symbolChain(position: number): Chain {
  return `:${position}`;
}

/** The value after one more step. */
export function follow(chain: Chain, step: string): Chain {
  // Foreign code can hand back the repository's own objects.
  if (chain === FOREIGN) return step === CALL ? UNKNOWN : FOREIGN;
  return chain === UNKNOWN || chain.length > MAX_CHAIN_LENGTH ? UNKNOWN : `${chain}.${step}`;
}

/** A value whose declared type is `type`. */
export function instanceOf(type: Chain): Chain {
  return type === FOREIGN ? FOREIGN : follow(type, CALL);
}

/** A use of the member `name`. Unlike `follow`, it keeps the name when the receiver is unknown. */
export function memberUse(receiver: Chain, name: string): Chain {
  return receiver === FOREIGN ? FOREIGN : `${receiver}.${name}`;
}

/** The one chain that all agree on, else unknown. */
export function unify(chains: readonly Chain[]): Chain {
  const [first = UNKNOWN] = chains;
  return chains.every((chain) => chain === first) ? first : UNKNOWN;
}

export function lastStep(chain: Chain): string {
  return chain.slice(chain.lastIndexOf('.') + 1);
}

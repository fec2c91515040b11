import { CALL, type Chain, follow } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import type { Extractor } from './extractor.js';
import { CONFTEST } from './resolver.js';

const FIXTURE = /^(\w+\.)?(yield_)?fixture\b/;

/** Fixtures are bound apart from other names, as one can be registered under a name that is not its function's. */
const keyOf = (name: string) => `fixture ${name}`;

export function isFixture(decorators: string[]): boolean {
  return decorators.some((decorator) => FIXTURE.test(decorator));
}

export function declareFixture(
  { facts }: Extractor,
  scope: Scope,
  ownName: string,
  decorators: string[],
  symbol: Chain,
): void {
  const name = /\bname\s*=\s*["'](\w+)/.exec(decorators.find((decorator) => FIXTURE.test(decorator)) ?? '')?.[1];
  scope.declare(keyOf(name ?? ownName), symbol);
  // What this file has no fixture for, the next `conftest.py` up may have.
  const outer = facts.import(CONFTEST, 0, 'type');
  if (!facts.outline.reexports.includes(outer)) facts.outline.reexports.push(outer);
}

/** What pytest passes for the parameter `name` of a test or fixture; undefined when a decorator gives the value. */
export function fixtureValue(
  { facts }: Extractor,
  scope: Scope,
  name: string,
  offset: number,
  decorators: string[],
): (() => Chain) | undefined {
  const givesValue = new RegExp(`^[\\w.]*\\bparametrize\\([^]*\\b${name}\\b|^[\\w.]*\\b(patch|given)\\b`);
  if (decorators.some((decorator) => givesValue.test(decorator))) return undefined;
  const outer = follow(facts.import(CONFTEST, 0, 'type'), keyOf(name));
  const fixture = () => {
    const imported = scope.lookup(name);
    const own = scope.lookup(keyOf(name)) ?? (imported?.endsWith(`.${name}`) ? imported : undefined);
    // A fixture that asks for its own name gets the one that it overrides.
    return own === undefined || own === `:${scope.owner}` ? outer : own;
  };
  facts.use(scope, offset, 'read', fixture);
  return () => follow(fixture(), CALL);
}

import type { CodeIndex } from '../code-index.js';
import { IndexError } from '../errors.js';
import { shortName } from '../languages/facts.js';
import {
  type Definition,
  definitionOf,
  remoteness,
  requireSymbols,
  type SymbolQuery,
  symbolsNamed,
} from './definitions.js';
import { isSameSymbol, symbolOf } from './evaluator.js';
import { type Gap, nameGaps } from './gaps.js';
import { type Reference, referencesTo } from './references.js';

/** The one symbol that a query means; undefined only when the index is incomplete. */
export async function resolveSymbol(index: CodeIndex, query: SymbolQuery): Promise<Definition | undefined> {
  const [best, ...others] = await requireSymbols(index, query);
  if (!best) return undefined;
  const rivals = others.filter(
    (ref) => !isSameSymbol(ref, best) && remoteness(ref, query.symbol) === remoteness(best, query.symbol),
  );
  if (rivals.length === 0) return definitionOf(best);
  const candidates = [best, ...rivals].map(definitionOf);
  const shown = candidates.slice(0, 5).map(({ name, file }) => `${name} in ${file}`);
  throw new IndexError('ambiguous_symbol', `${query.symbol} could be ${shown.join(', or ')}.`, {
    hint: 'Pick one with --file, or write Class.method.',
    data: { candidates },
  });
}

/** Every use of a definition, calls or not, and the gaps that could hide more. */
export async function findUses(
  index: CodeIndex,
  { name, file }: Pick<Definition, 'name' | 'file'>,
): Promise<{ references: Reference[]; gaps: Gap[] }> {
  const target = (await symbolsNamed(index, { symbol: name, file })).find((ref) => symbolOf(ref).name === name);
  if (!target) return { references: [], gaps: [] };
  const { references, names } = await referencesTo(index, target);
  return { references, gaps: await nameGaps(index, [shortName(name), ...names]) };
}

import { type CheckOptions, searchReferences } from '../check/settle.js';
import type { CodeIndex } from '../code-index.js';
import { IndexError } from '../errors.js';
import { type Definition, definitionOf, remoteness, requireSymbols, type SymbolQuery } from './definitions.js';
import { isSameSymbol, shortNameOf, type SymbolRef } from './evaluator.js';
import { FactsReader } from './facts-reader.js';
import { type Gap, nameGaps } from './gaps.js';
import type { Reference } from './references.js';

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

export interface SymbolUses {
  references: Reference[];
  gaps: Gap[];
}

type Named = Pick<Definition, 'name' | 'file'>;

/** Every use of a definition, calls or not, and the gaps that could hide more. */
export async function findUses(index: CodeIndex, definition: Named, options: CheckOptions = {}): Promise<SymbolUses> {
  const [uses] = await findUsesOfEach(index, [definition], options);
  return uses as SymbolUses;
}

/** `findUses` for each definition, with one run of the type checker for all. */
export async function findUsesOfEach(
  index: CodeIndex,
  definitions: readonly Named[],
  options: CheckOptions = {},
): Promise<SymbolUses[]> {
  const targets: (SymbolRef | undefined)[] = [];
  for (const { name, file } of definitions) {
    const module = await FactsReader.of(index).module(file);
    const position = module?.symbols.findIndex((symbol) => symbol.name === name) ?? -1;
    targets.push(module && position !== -1 ? { module, position } : undefined);
  }
  const searches = await searchReferences(
    index,
    targets.filter((target) => target !== undefined),
    options,
  );
  const found: SymbolUses[] = [];
  for (const target of targets) {
    const search = target && searches.shift();
    const gaps = search ? await nameGaps(index, [shortNameOf(search.target), ...search.names]) : [];
    found.push({ references: search?.references ?? [], gaps });
  }
  return found;
}

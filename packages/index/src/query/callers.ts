import type { CodeIndex } from '../code-index.js';
import { shortName } from '../languages/facts.js';
import { type Definition, definitionOf, requireSymbols, type SymbolQuery } from './definitions.js';
import { isSameSymbol, symbolOf, type SymbolRef } from './evaluator.js';
import { type Gap, nameGaps } from './gaps.js';
import { inOrder, type Provenance, type Reference, referencesTo } from './references.js';

export interface CallSite {
  file: string;
  line: number;
  /** The symbol that makes the call; null at the top of a file. */
  symbol: string | null;
  text: string;
  provenance: Provenance;
}

export interface Callers {
  /** What the name was taken to mean. */
  definitions: Definition[];
  callers: CallSite[];
  /** Calls that only the name ties to the symbol. */
  possible_callers: CallSite[];
  resolution_gaps: Gap[];
}

const MAX_TEXT_LENGTH = 200;

/** The call sites of every symbol that the query names. Reading a property counts as calling it. */
export async function findCallers(index: CodeIndex, query: SymbolQuery): Promise<Callers> {
  const found = await requireSymbols(index, query);
  const targets = distinct(preferred(found, query.symbol));
  const names = [shortName(query.symbol)];
  let calls: Reference[] = [];
  for (const target of targets) {
    const { references, names: aliases } = await referencesTo(index, target);
    const isCall = ({ kind }: Reference) =>
      kind === 'call' || (kind === 'read' && symbolOf(target).kind === 'property');
    calls = merge(calls, references.filter(isCall));
    names.push(...aliases);
  }
  return {
    definitions: targets.map(definitionOf),
    callers: await withText(
      index,
      calls.filter(({ isCertain }) => isCertain),
    ),
    possible_callers: await withText(
      index,
      calls.filter(({ isCertain }) => !isCertain),
    ),
    resolution_gaps: await nameGaps(index, names),
  };
}

/** A function's local helpers of the same name are meant only when there is nothing else. */
function preferred(found: SymbolRef[], symbol: string): SymbolRef[] {
  const visible = found.filter((ref) => symbolOf(ref).visibility !== 'local');
  const candidates = visible.length > 0 ? visible : found;
  const exact = candidates.filter((ref) => symbolOf(ref).name === symbol);
  return exact.length > 0 && symbol.includes('.') ? exact : candidates;
}

function distinct(refs: SymbolRef[]): SymbolRef[] {
  return refs.filter((ref, i) => refs.findIndex((other) => isSameSymbol(ref, other)) === i);
}

/** A site that may call several of the targets is listed once, and not as possible if it certainly calls one. */
function merge(earlier: Reference[], later: Reference[]): Reference[] {
  if (earlier.length === 0) return later;
  const site = ({ file, line }: Reference) => `${line}:${file}`;
  const certain = new Set([...earlier, ...later].filter(({ isCertain }) => isCertain).map(site));
  const listed = new Set(earlier.map(site));
  return inOrder([
    ...earlier.filter((call) => call.isCertain || !certain.has(site(call))),
    ...later.filter((call) => call.isCertain || !(certain.has(site(call)) || listed.has(site(call)))),
  ]);
}

async function withText(index: CodeIndex, references: Reference[]): Promise<CallSite[]> {
  const sites: CallSite[] = [];
  for (const { file, line, symbol, provenance } of references) {
    const text = (await index.lines(file)).slice(line).trim().slice(0, MAX_TEXT_LENGTH);
    sites.push({ file, line, symbol, text, provenance });
  }
  return sites;
}

import { type ParsedSource, shortName, type SymbolFact, type Token } from '@tg/index';

/** A symbol's own tokens: those of its local definitions count, those of its members do not. */
export interface SymbolUnit {
  fact: SymbolFact;
  /** Every declaration of the name, such as overloads. `fact` is the first. */
  declarations: SymbolFact[];
  signature: string[];
  body: string[];
}

/** What is left of a top-level statement without the symbols that it defines. */
export interface StatementUnit {
  line: number;
  tokens: string[];
  /** The short names of those symbols. */
  defines: string[];
}

/** A file cut into the units by which changes are told. Imports belong to none. */
export interface Units {
  symbols: Map<string, SymbolUnit>;
  statements: StatementUnit[];
}

export const NO_UNITS: Units = { symbols: new Map(), statements: [] };

const WORD = /^[\p{L}_$#"]/u;

export function unitsOf({ outline, statements }: ParsedSource): Units {
  const facts = outline.symbols.filter(({ visibility }) => visibility !== 'local');
  const owners = ownersByOffset(facts);
  const units: Units = { symbols: new Map(), statements: [] };
  // Declarations of one name are one symbol, so a second definition is a change to the first.
  for (const fact of facts) {
    const unit = units.symbols.get(fact.name) ?? { fact, declarations: [], signature: [], body: [] };
    unit.declarations.push(fact);
    units.symbols.set(fact.name, unit);
  }

  for (const { isImport, line, tokens } of statements) {
    const rest: Token[] = [];
    const defines = new Set<string>();
    for (const token of tokens) {
      const fact = facts[(owners[token.offset] ?? 0) - 1];
      const unit = fact && units.symbols.get(fact.name);
      if (!fact || !unit) {
        rest.push(token);
        continue;
      }
      (token.offset < fact.bodyStart ? unit.signature : unit.body).push(token.text);
      defines.add(shortName(fact.name));
    }
    const isOnlyFrame = defines.size > 0 && !rest.some(({ text }) => WORD.test(text));
    if (!isImport && !isOnlyFrame)
      units.statements.push({ line, tokens: rest.map(({ text }) => text), defines: [...defines] });
  }
  return units;
}

/** For each offset, the position of the innermost symbol plus one. */
function ownersByOffset(facts: readonly SymbolFact[]): Int32Array {
  const owners = new Int32Array(facts.reduce((end, fact) => Math.max(end, fact.end), 0));
  const widestFirst = [...facts.entries()].toSorted(([, a], [, b]) => b.end - b.start - (a.end - a.start));
  for (const [position, { start, end }] of widestFirst) owners.fill(position + 1, start, end);
  return owners;
}

/** True when `tokens` hold `name`, bare or as the whole of a string. */
export function mentions(tokens: readonly string[], name: string): boolean {
  return tokens.includes(name) || tokens.includes(`"${name}"`);
}

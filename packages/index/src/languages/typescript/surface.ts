import { createHash } from 'node:crypto';
import type { SymbolFact } from '../facts.js';
import type { Node } from './ast.js';

/** The part of a file that types elsewhere can depend on: all but the bodies of functions that state what they return. */
export class Surface {
  readonly #hidden: [start: number, end: number][] = [];

  hide({ start, end }: Node): void {
    this.#hidden.push([start, end]);
  }

  /** Covers the symbols too, as stored answers name them by position. */
  digest(source: string, symbols: readonly SymbolFact[]): string | undefined {
    if (this.#hidden.length === 0) return undefined;
    let shown = symbols.map(({ name }) => name).join();
    let at = 0;
    for (const [start, end] of this.#hidden.toSorted(([a], [b]) => a - b)) {
      if (start < at) continue;
      shown += source.slice(at, start);
      at = end;
    }
    return createHash('sha1').update(shown).update(source.slice(at)).digest('base64');
  }
}

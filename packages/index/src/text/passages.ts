import type { SymbolFact } from '../languages/facts.js';
import type { Lines } from './lines.js';

export interface PassageSpan {
  startLine: number;
  endLine: number;
  /** The position of the symbol that the lines belong to, or -1. */
  symbol: number;
}

const MAX_PASSAGE_LINES = 50;
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|#)/;

/** Cuts a file into passages that follow its symbols, each with the comment above it. */
export function cutPassages(lines: Lines, symbols: readonly SymbolFact[]): PassageSpan[] {
  const owners = new Int32Array(lines.count + 2).fill(-1);
  symbols.forEach((symbol, position) => {
    if (symbol.visibility === 'local' || (symbol.kind === 'property' && symbol.endLine - symbol.startLine < 2)) return;
    let first = symbol.startLine;
    const surrounding = owners[first];
    while (first > 1 && owners[first - 1] === surrounding && COMMENT_LINE.test(lines.slice(first - 1))) first--;
    owners.fill(position, first, symbol.endLine + 1);
  });

  const passages: PassageSpan[] = [];
  for (let startLine = 1, endLine = 1; startLine <= lines.count; startLine = ++endLine) {
    const symbol = owners[startLine] as number;
    while (endLine < lines.count && owners[endLine + 1] === symbol && endLine - startLine + 1 < MAX_PASSAGE_LINES)
      endLine++;
    passages.push({ startLine, endLine, symbol });
  }
  return passages;
}

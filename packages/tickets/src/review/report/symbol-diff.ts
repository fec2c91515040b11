import { decodeText, isBinary, isRegularFile, readOne, type Tree } from '@tg/core';
import { type Languages, parseSource, type SymbolFact } from '@tg/index';
import { structuredPatch } from 'diff';
import type { DiffLine } from './document.js';

const MAX_FILE_BYTES = 2 ** 20;
const MAX_EDITED_LINES = 4000;

/** Changed lines with their context, by the symbol that holds them. Null is the rest of the file. */
export type SymbolDiff = Map<string | null, DiffLine[]>;

/** A file's diff, or why it has no lines to show. */
export async function diffBySymbol(
  languages: Languages,
  base: Tree,
  head: Tree,
  path: string,
): Promise<SymbolDiff | string> {
  const entries = [base, head].flatMap(({ files }) => files.get(path) ?? []);
  if (entries.some(({ kind }) => kind === 'submodule')) return 'A submodule, whose content is not shown.';
  if (entries.some(({ size }) => size > MAX_FILE_BYTES)) return 'Too large to show.';
  const read = async (tree: Tree) => (tree.files.has(path) ? readOne(tree, path) : Buffer.alloc(0));
  const [before, after] = [await read(base), await read(head)];
  if (isBinary(before) || isBinary(after)) return 'A binary file.';
  const [old, current] = [before, after].map((bytes) => decodeText(bytes).replaceAll('\r\n', '\n')) as [string, string];
  const patch = structuredPatch('', '', old, current, '', '', { context: 2, maxEditLength: MAX_EDITED_LINES });
  if (!patch) return `More than ${MAX_EDITED_LINES} lines changed, which are not shown.`;
  if (patch.hunks.length === 0)
    return before.equals(after) ? 'No line differs.' : 'Only line endings or encoding differ.';

  const symbolsOf = async (bytes: Buffer) =>
    entries.every(isRegularFile) ? ((await parseSource(languages, path, bytes))?.outline.symbols ?? []) : [];
  const symbols = { '-': await symbolsOf(before), '+': await symbolsOf(after) };
  const groups: SymbolDiff = new Map();
  for (const { oldStart, newStart, lines } of patch.hunks) {
    const numbered = numberLines(lines, oldStart, newStart);
    const holders = numbered.map(({ sign, number, text }) =>
      text.trim() === '' ? undefined : ownerOf(symbols[sign === '-' ? '-' : '+'], number),
    );
    const changed = new Set(holders.filter((_, at) => numbered[at]?.sign !== ' '));
    const owners = holders.map((holder) => (changed.has(holder) ? holder : undefined));
    // Blank lines and those of unchanged symbols go with the line before them, or else with the first change.
    let owner = owners.find((each) => each !== undefined) ?? null;
    numbered.forEach((line, at) => {
      const [previous, own] = [owner, owners[at]];
      if (own !== undefined) owner = own;
      const group = groups.get(owner) ?? [];
      group.push({ ...line, followsGap: group.length > 0 && (at === 0 || previous !== owner) });
      groups.set(owner, group);
    });
  }
  return groups;
}

function numberLines(lines: readonly string[], oldStart: number, newStart: number): Omit<DiffLine, 'followsGap'>[] {
  let [old, current] = [oldStart, newStart];
  return lines.flatMap((line) => {
    const sign = line[0];
    if (sign !== '+' && sign !== '-' && sign !== ' ') return [];
    const number = sign === '-' ? old : current;
    if (sign !== '+') old++;
    if (sign !== '-') current++;
    return { sign, number, text: line.slice(1) };
  });
}

function ownerOf(symbols: readonly SymbolFact[], line: number): string | null {
  const around = symbols.filter(
    ({ visibility, startLine, endLine }) => visibility !== 'local' && startLine <= line && line <= endLine,
  );
  return around.toSorted((a, b) => a.end - a.start - (b.end - b.start))[0]?.name ?? null;
}

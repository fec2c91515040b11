import type { Tree } from '@tg/core';
import { differingPaths } from '@tg/evidence';
import type { Languages } from '@tg/index';
import type { Link } from '../receipts.js';
import { type Block, code, note, series } from './document.js';
import { standingOf } from './standing.js';
import { diffBySymbol } from './symbol-diff.js';

const MAX_FILES = 50;
const MAX_SYMBOLS = 30;
const MAX_SYMBOL_LINES = 80;
const MAX_LINES = 1500;

/** The diff as git has it, by file and symbol. Files with a finding come first. */
export async function changeBlocks(languages: Languages, base: Tree, head: Tree, chain: readonly Link[]) {
  const findings = chain.flatMap(({ verdict }) => [...verdict.violations, ...verdict.unverified_reasons]);
  const flagged = new Set(findings.map(({ file }) => file));
  const paths = differingPaths(base, head).toSorted((a, b) => Number(flagged.has(b)) - Number(flagged.has(a)));
  const cards: Block[] = [];
  let room = MAX_LINES;
  for (const path of paths.slice(0, MAX_FILES)) {
    const diff = await diffBySymbol(languages, base, head, path);
    const blocks = typeof diff === 'string' ? [note([diff, ' ', standingOf(chain, path, null)])] : [];
    const groups = typeof diff === 'string' ? [] : [...diff];
    for (const [symbol, all] of groups.slice(0, MAX_SYMBOLS)) {
      const lines = all.slice(0, Math.min(MAX_SYMBOL_LINES, room));
      room -= lines.length;
      const title = [symbol === null ? 'Outside any symbol' : code(symbol), ' ', standingOf(chain, path, symbol)];
      blocks.push(lines.length > 0 ? { type: 'diff', title, lines } : { type: 'text', text: title });
      if (lines.length < all.length) blocks.push(note(`${all.length - lines.length} more lines are not shown.`));
    }
    if (groups.length > MAX_SYMBOLS) blocks.push(note(`${groups.length - MAX_SYMBOLS} more symbols are not shown.`));
    cards.push({ type: 'card', title: [code(path), ' ', statusOf(base, head, path)], blocks });
  }
  const rest = paths.slice(MAX_FILES);
  return rest.length === 0 ? cards : [...cards, note(['Changed too, and not shown: ', series(rest.map(code)), '.'])];
}

function statusOf(base: Tree, head: Tree, path: string): string {
  const [before, after] = [base.files.get(path)?.kind, head.files.get(path)?.kind];
  if (after === undefined) return 'deleted';
  if (before === undefined) return after === 'file' ? 'added' : `added (${after})`;
  return before === after ? 'modified' : `modified (${before} to ${after})`;
}

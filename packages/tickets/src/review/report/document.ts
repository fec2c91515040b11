import { showControls } from '@tg/core';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

/** Text within a line. Strings are always literal: a report has no way to hold markup. */
export type Inline = string | false | undefined | { code: string } | { badge: string; tone: Tone } | readonly Inline[];

export interface DiffLine {
  sign: '+' | '-' | ' ';
  /** In the head; for a removed line, in the base. */
  number: number;
  text: string;
  /** True when lines between this one and the last are not shown. */
  followsGap: boolean;
}

export interface User {
  symbol: string | null;
  file: string;
  kind: 'caller' | 'possible' | 'test';
  isChanged: boolean;
}

export interface Graph {
  target: { symbol: string; file: string };
  users: User[];
  omitted: number;
}

export type Block =
  | { type: 'banner'; tone: Tone; title: string; text: Inline }
  | { type: 'section' | 'card'; title: Inline; blocks: Block[] }
  | { type: 'text' | 'note'; text: Inline }
  | { type: 'list'; items: Inline[] }
  | { type: 'facts'; rows: [label: string, value: Inline][] }
  | { type: 'table'; header: string[]; rows: Inline[][] }
  | { type: 'diff'; title: Inline; lines: DiffLine[] }
  | ({ type: 'graph' } & Graph);

const MAX_TEXT = 400;
const MAX_ITEMS = 30;

/** What every string passes through before a format escapes it. */
export function visible(text: string): string {
  const shown = showControls(text.slice(0, MAX_TEXT).toWellFormed());
  return text.length > MAX_TEXT ? `${shown} … (${text.length - MAX_TEXT} more characters)` : shown;
}

export function code(text: string): Inline {
  return { code: text };
}

export function badge(text: string, tone: Tone = 'plain'): Inline {
  return { badge: text, tone };
}

/** The first few, separated by commas, and how many more there are. */
export function series(items: readonly Inline[]): Inline {
  const shown = items.slice(0, MAX_ITEMS).map((item, at) => [at > 0 && ', ', item]);
  return [shown, items.length > MAX_ITEMS && ` and ${items.length - MAX_ITEMS} more`];
}

export function note(text: Inline): Block {
  return { type: 'note', text };
}

/** Shows the first few of `items`, and says how many it left out. Nothing when there are none. */
export function some<T>(items: readonly T[], show: (shown: T[]) => Block | Block[]): Block[] {
  if (items.length === 0) return [];
  const rest = items.length - MAX_ITEMS;
  return [show(items.slice(0, MAX_ITEMS)), rest > 0 ? note(`And ${rest} more, not shown.`) : []].flat();
}

export function section(title: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ type: 'section', title, blocks }] : [];
}

/** Leaves out the facts that have no value. */
export function facts(rows: [label: string, value: Inline | null][]): Block {
  return { type: 'facts', rows: rows.flatMap(([label, value]) => (value ? [[label, value]] : [])) };
}

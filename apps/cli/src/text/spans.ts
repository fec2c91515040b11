import { styleText } from 'node:util';
import { showControls } from '@tg/core';

type Format = Parameters<typeof styleText>[0];

/** Text to show. Strings are always literal: only `style` can produce a terminal escape. */
export type Span = string | number | false | null | undefined | Styled | readonly Span[];

/** One line of output. `false`, `null` and `undefined` leave it out; `''` is a blank line. */
export type Line = Span;

export interface Styled {
  format: Format;
  content: Span;
}

function styler(format: Format): (...content: Span[]) => Styled {
  return (...content) => ({ format, content });
}

export const style = {
  strong: styler('bold'),
  dim: styler('dim'),
  path: styler('cyan'),
  good: styler(['bold', 'green']),
  warn: styler(['bold', 'yellow']),
  bad: styler(['bold', 'red']),
};

export function isShown(span: Span): span is Exclude<Span, false | null | undefined> {
  return span !== false && span !== null && span !== undefined;
}

/** The only way from spans to a terminal's bytes. */
export function flatten(span: Span, colour = false): string {
  if (!isShown(span)) return '';
  if (typeof span !== 'object') return showControls(String(span));
  if (!('format' in span)) return span.map((part) => flatten(part, colour)).join('');
  const text = flatten(span.content, colour);
  return colour ? styleText(span.format, text, { validateStream: false }) : text;
}

export function paint(lines: readonly Line[], colour: boolean): string {
  return lines
    .filter(isShown)
    .map((line) => `${flatten(line, colour).trimEnd()}\n`)
    .join('');
}

import type { Definition } from '@tg/index';
import type { CallerNode } from './blast-radius.js';

/** A flowchart in which each arrow points at what is used; a dotted one is only possible. */
export function toMermaid(
  target: Pick<Definition, 'name' | 'file'>,
  tree: readonly Pick<CallerNode, 'id' | 'parent' | 'symbol' | 'file' | 'is_certain'>[],
  omitted = 0,
): string {
  return [
    'flowchart RL',
    `  n0${label(target.name, target.file)}`,
    ...tree.map(
      ({ id, parent, symbol, file, is_certain }) =>
        `  n${id}${label(symbol, file)} ${is_certain ? '-->' : '-.->'} n${parent}`,
    ),
    ...(omitted > 0 ? [`  more["and ${omitted} more"]`] : []),
  ].join('\n');
}

/** Mermaid reads markup, directives and Markdown inside labels, so all but plain characters become entities. */
function label(symbol: string | null, file: string): string {
  const escape = (text: string) =>
    text.replaceAll(/[^\p{L}\p{N} ./-]|(?<=direction) /gu, (character) => `#${character.codePointAt(0)};`);
  return `["${symbol === null ? '' : `${escape(symbol)}<br>`}${escape(file)}"]`;
}

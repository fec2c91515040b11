import { toMermaid } from '@tg/impact';
import { type Block, type Graph, type Inline, visible } from './document.js';

// GitHub refuses a comment of more than 65,536 characters.
const MAX_LENGTH = 60_000;
const MAX_DIFF_LENGTH = 30_000;
const MARKS = { good: '✅', warn: '⚠️', bad: '❌', plain: '' };
const PLAIN_WORD = /^\(?([\p{L}\p{N}]+(['-]\p{L}+)*|\d+\.\d+)?\)?[.,:;]?$/u;

/** GitHub-flavoured Markdown that fits in one comment. */
export function toMarkdown(blocks: readonly Block[]): string {
  const room = { diff: MAX_DIFF_LENGTH };
  const parts = blocks.flatMap((each) => block(each, room));
  let length = 0;
  const kept = parts.filter((part) => (length += part.length + 2) <= MAX_LENGTH);
  if (kept.length < parts.length) kept.push('_The rest is too long for a comment. The HTML report has it._');
  return `${kept.join('\n\n')}\n`;
}

function block(each: Block, room: { diff: number }): string[] {
  switch (each.type) {
    case 'banner':
      return [`## ${MARKS[each.tone]} ${inline(each.title)}`, inline(each.text)];
    case 'section':
    case 'card':
      return [
        `${each.type === 'section' ? '###' : '####'} ${inline(each.title)}`,
        ...each.blocks.flatMap((child) => block(child, room)),
      ];
    case 'text':
    case 'note':
      return [inline(each.text)];
    case 'list':
      return [each.items.map((item) => `- ${inline(item)}`).join('\n')];
    case 'facts':
      return [each.rows.map(([label, value]) => `- **${inline(label)}:** ${inline(value)}`).join('\n')];
    case 'table': {
      const row = (cells: readonly Inline[]) => `| ${cells.map(cell).join(' | ')} |`;
      return [[row(each.header), `|${' --- |'.repeat(each.header.length)}`, ...each.rows.map(row)].join('\n')];
    }
    case 'diff': {
      const lines = each.lines.flatMap(({ sign, number, text, followsGap }, at) => [
        ...(followsGap || at === 0 ? [`@@ line ${number} @@`] : []),
        `${sign}${visible(text)}`.trimEnd(),
      ]);
      const diff = fenced('diff', lines.join('\n'));
      room.diff -= diff.length;
      return [inline(each.title), room.diff >= 0 ? diff : '_The HTML report has these lines._'];
    }
    case 'graph':
      return [fenced('mermaid', flowchart(each))];
  }
}

function flowchart({ target, users, omitted }: Graph): string {
  const nodes = users.map(({ symbol, file, kind }, at) => ({
    id: at + 1,
    parent: 0,
    symbol: symbol && visible(symbol),
    file: visible(file),
    is_certain: kind !== 'possible',
  }));
  return toMermaid({ name: visible(target.symbol), file: visible(target.file) }, nodes, omitted);
}

function backticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function fenced(language: string, text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function codeSpan(text: string): string {
  const [fence, padding] = [backticksAround(text, 1), /^[` ]|[` ]$|^$/.test(text) ? ' ' : ''];
  return `${fence}${padding}${text}${padding}${fence}`;
}

/** A backslash stops neither a mention nor an autolink, so all but plain words go in code spans. */
function prose(text: string): string {
  return text.replaceAll(/\S+/g, (word, offset: number) => {
    const opensList = text.slice(0, offset).trim() === '' && /^\d+[.)]/.test(word) && !/^\d+\.\d/.test(word);
    if (PLAIN_WORD.test(word) && !opensList) return word;
    const [, body = word, stop = ''] = /^(.+?)([.,:;]?)$/su.exec(word) ?? [];
    return codeSpan(body) + stop;
  });
}

function pieces(text: Inline): string[] {
  if (!text) return [];
  if (typeof text === 'string') return [prose(visible(text))];
  if ('code' in text) return [codeSpan(visible(text.code))];
  if ('badge' in text) return [`${MARKS[text.tone]} **${inline(text.badge)}**`.trimStart()];
  return text.flatMap(pieces);
}

function inline(text: Inline): string {
  // Two code spans that touch would read as one longer fence.
  const join = (line: string, piece: string) => line + (line.endsWith('`') && piece.startsWith('`') ? ' ' : '') + piece;
  return pieces(text).reduce(join, '').trim();
}

/** A pipe ends a cell even inside a code span, and parsers disagree about a backslash before an escaped one. */
function cell(text: Inline): string {
  return inline(text).replaceAll(/\\?\|/g, (pipe) => (pipe === '|' ? '\\|' : '\\\\u007c'));
}

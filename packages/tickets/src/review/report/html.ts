import { createHash } from 'node:crypto';
import type { Block, DiffLine, Inline } from './document.js';
import { type Content, type Markup, markup } from './markup.js';
import { picture } from './picture.js';
import { STYLE } from './style.js';

const LINE_CLASSES = { '+': 'added', '-': 'removed', ' ': 'kept' };

/** One page that loads nothing and runs nothing. */
export function toHtml(title: string, blocks: readonly Block[]): string {
  const styleHash = createHash('sha256').update(STYLE.source).digest('base64');
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${blocks.map(block)}</main>
</body>
</html>
`.source;
}

function inline(text: Inline): Content {
  if (typeof text !== 'object') return text;
  if ('code' in text) return markup`<code>${text.code}</code>`;
  if ('badge' in text) return markup`<span class="badge ${text.tone}">${text.badge}</span>`;
  return text.map(inline);
}

function block(each: Block): Markup {
  return markup`${element(each)}\n`;
}

function element(each: Block): Markup {
  switch (each.type) {
    case 'banner':
      return markup`<header class="${each.tone}"><h1>${each.title}</h1><p>${inline(each.text)}</p></header>`;
    case 'section':
      return markup`<section><h2>${inline(each.title)}</h2>\n${each.blocks.map(block)}</section>`;
    case 'card':
      return markup`<article><h3>${inline(each.title)}</h3>\n${each.blocks.map(block)}</article>`;
    case 'text':
    case 'note':
      return markup`<p class="${each.type}">${inline(each.text)}</p>`;
    case 'list':
      return markup`<ul>${each.items.map((item) => markup`<li>${inline(item)}</li>`)}</ul>`;
    case 'facts':
      return markup`<dl>${each.rows.map(([label, value]) => markup`<dt>${label}</dt><dd>${inline(value)}</dd>`)}</dl>`;
    case 'table': {
      const header = each.header.map((label) => markup`<th>${label}</th>`);
      const cell = (text: Inline, at: number) => markup`<td data-label="${each.header[at]}">${inline(text)}</td>`;
      const rows = each.rows.map((row) => markup`<tr>${row.map(cell)}</tr>\n`);
      return markup`<table><thead><tr>${header}</tr></thead><tbody>\n${rows}</tbody></table>`;
    }
    case 'diff':
      return markup`<h4>${inline(each.title)}</h4><div class="diff">\n${each.lines.map(diffLine)}</div>`;
    case 'graph':
      return picture(each);
  }
}

function diffLine({ sign, number, text, followsGap }: DiffLine): Markup {
  const cells = markup`<span>${number}</span><span>${sign}</span><code>${text}</code>`;
  return markup`<div class="${LINE_CLASSES[sign]}${followsGap && ' gap'}">${cells}</div>\n`;
}

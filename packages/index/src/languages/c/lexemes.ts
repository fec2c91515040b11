import type { SyntaxNode } from '../toolkit/syntax-tree.js';

/** A token of the source as written. A directive is one, with its own tokens as children. */
export interface Lexeme extends SyntaxNode {
  type: 'word' | 'other' | 'directive';
  /** Of a directive, its keyword. */
  text: string;
  children: Lexeme[];
}

const LEXEME = new RegExp(
  [
    /(\/\/(?:\\\r?\n|[^\n])*|\/\*[^]*?(?:\*\/|$)|\\\r?\n)/,
    /(?:u8|[uUL])?(?:R"(?<delimiter>[^(\s]{0,16})\([^]*?(?:\)\k<delimiter>"|$)|"(?:\\\r\n|\\[^]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')\w*/,
    /([A-Za-z_$\u0080-\ufefe][\w$\u0080-\ufefe]*)/,
    /\.?\d(?:[eEpP][+-]|'?\w|\.)*|::|->|\.\.\.|##|\+\+|--|&&|\|\||<<=?|[-+*/%&|^<=!]=|>=|\n|\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function node(type: string, start: number, end: number, children: readonly SyntaxNode[] = []): SyntaxNode {
  return { type, field: null, isNamed: true, start, end, children, isRead: false };
}

/** A node for a run of lexemes that no grammar reads. */
export function spanning(type: string, lexemes: Lexeme[]): SyntaxNode {
  return node(type, lexemes[0]?.start ?? 0, lexemes.at(-1)?.end ?? 0, lexemes);
}

export function lex(source: string): Lexeme[] {
  const lexemes: Lexeme[] = [];
  let directive: Lexeme | undefined;
  let startsLine = true;
  for (const { 0: text, 1: comment, 3: word, index: start } of source.matchAll(LEXEME)) {
    if (text === '\n') [directive, startsLine] = [undefined, true];
    if (text === '\n' || comment !== undefined) continue;
    const [type, end] = [word === undefined ? 'other' : 'word', start + text.length] as const;
    const lexeme: Lexeme = { type, text, field: null, isNamed: false, start, end, children: [], isRead: false };
    if (directive) {
      if (directive.children.push(lexeme) === 1) directive.text = `#${text}`;
      directive.end = end;
    } else {
      if (startsLine && text === '#') directive = Object.assign(lexeme, { type: 'directive', isNamed: true } as const);
      lexemes.push(lexeme);
    }
    startsLine = false;
  }
  return lexemes;
}

/** How a lexeme changes the depth of brackets. */
export function depthOf({ text }: Lexeme): number {
  return text.length > 1 ? 0 : Number('([{'.includes(text)) - Number(')]}'.includes(text));
}

/** For the position of each parenthesis, that of its partner. */
export function pairParentheses(lexemes: readonly Lexeme[]): Map<number, number> {
  const [partners, open] = [new Map<number, number>(), [] as number[]];
  for (const [i, { text }] of lexemes.entries()) {
    if (text === '(') open.push(i);
    const opener = text === ')' ? open.pop() : undefined;
    if (opener !== undefined) partners.set(opener, i).set(i, opener);
  }
  return partners;
}

/** True for a name in capitals, as those of macros are. */
export function isMacroLike(lexeme: Lexeme | undefined): boolean {
  return lexeme !== undefined && /^_*[A-Z][A-Z\d_]{2,}$/.test(lexeme.text);
}

/** A token, or a bracket with what it encloses. */
export type Piece = string | { open: string; pieces: Piece[] };

/** A declaration or statement, as far as brackets and semicolons tell. */
export interface Item {
  /** The text of each outer attribute, without its brackets. */
  attributes: string[];
  pieces: Piece[];
}

const TOKEN = /\/\/.*|\/\*|[bc]?r(#*)"[^]*?"\1|"[^"\\]*(?:\\[^][^"\\]*)*"|'(?:\\.[^'\n]*|[^'\\])'|[\p{L}\p{N}_]+|\S/gu;
const MAX_DEPTH = 200;

/** Rust's token trees, without comments. Unlike a grammar, they also cover what is written inside macros. */
export function piecesOf(source: string): Piece[] {
  const stack: Piece[][] = [[]];
  const token = new RegExp(TOKEN);
  for (let match = token.exec(source); match; match = token.exec(source)) {
    const [text] = match;
    if (text === '/*') token.lastIndex = endOfComment(source, token.lastIndex);
    else if (/^[([{]$/.test(text) && stack.length < MAX_DEPTH) {
      const pieces: Piece[] = [];
      stack.at(-1)?.push({ open: text, pieces });
      stack.push(pieces);
    } else if (/^[)\]}]$/.test(text) && stack.length > 1) stack.pop();
    else if (!text.startsWith('//')) stack.at(-1)?.push(text);
  }
  return stack[0] ?? [];
}

/** Block comments nest. */
function endOfComment(source: string, start: number): number {
  const mark = /\/\*|\*\//g;
  mark.lastIndex = start;
  for (let depth = 1, match = mark.exec(source); match; match = mark.exec(source)) {
    depth += match[0] === '/*' ? 1 : -1;
    if (depth === 0) return mark.lastIndex;
  }
  return source.length;
}

export function itemsOf(pieces: Piece[]): Item[] {
  let item: Item = { attributes: [], pieces: [] };
  const items = [item];
  for (const piece of pieces) {
    const open = typeof piece === 'string' ? undefined : piece.open;
    const start = open === '[' && item.pieces.length <= 2 ? textOf(item.pieces) : undefined;
    if (typeof piece !== 'string' && start === '#') {
      item.attributes.push(textOf(piece.pieces));
      item.pieces = [];
      continue;
    }
    if (piece !== ';') item.pieces.push(piece);
    if (piece === ';' || open === '{' || start === '# !') items.push((item = { attributes: [], pieces: [] }));
  }
  return items.filter((each) => each.pieces.length > 0);
}

/** Equal for code that differs only in layout and trailing commas. */
export function textOf(pieces: Piece[]): string {
  return pieces
    .filter((piece, i) => piece !== ',' || i < pieces.length - 1)
    .map((piece) => (typeof piece === 'string' ? piece : `${piece.open} ${textOf(piece.pieces)} )`))
    .join(' ');
}

import { Lines } from '../../text/lines.js';
import type { Statement, Token } from '../facts.js';
import { NEXT_BRANCH, OPENS_BRANCH } from './branches.js';
import type { Lexeme } from './lexemes.js';
import type { Pieces } from './pieces.js';

/**
 * Tokens come from the text and not from a tree, so they are right even where the grammar is at a loss.
 * The conditionals and namespaces around a statement are its first token.
 */
export function statementsOf(source: string, lexemes: readonly Lexeme[], { pieces, framing }: Pieces): Statement[] {
  const lines = new Lines(source);
  const statements: Statement[] = [];
  const conditions: string[] = [];
  const isLayout = layoutAmong(lexemes);
  let position = 0;
  let pieceEnd = 0;
  for (const lexeme of lexemes) {
    const { text, start } = lexeme;
    const tokens = isLayout.has(lexeme) ? [] : tokensOf(lexeme);
    const isConditional = OPENS_BRANCH.test(text) || NEXT_BRANCH.test(text) || text === '#endif';
    if (isConditional) {
      const earlier = OPENS_BRANCH.test(text) ? '' : conditions.pop();
      if (text !== '#endif') conditions.push(`${earlier} ${tokens.map((token) => token.text).join(' ')}`);
    }
    if (start < pieceEnd) {
      for (const token of tokens) statements.at(-1)?.tokens.push(token);
    } else if (!isConditional && !framing.has(lexeme)) {
      const piece = pieces[position]?.lexemes[0] === lexeme ? pieces[position++] : undefined;
      pieceEnd = piece?.lexemes.at(-1)?.end ?? 0;
      const around = [...conditions, ...(piece?.frames ?? []).map(({ heading }) => heading)];
      if (around.length > 0) tokens.unshift({ text: `<${around.join(' ')}`, offset: start });
      statements.push({ isImport: text === '#include', line: lines.lineAt(start), tokens });
    }
  }
  return statements;
}

function tokensOf({ type, text, start, children }: Lexeme): Token[] {
  if (type !== 'directive') return [{ text: text.replaceAll('\r\n', '\n'), offset: start }];
  // The one place where a space matters.
  const takesArguments = text === '#define' && children[2]?.text === '(' && children[2].start === children[1]?.end;
  return [
    { text: takesArguments ? '#(' : '#', offset: start },
    ...children.flatMap(tokensOf),
    { text: '\n', offset: start },
  ];
}

/** The separators that come and go with a member: an enum's commas, a last comma, a semicolon after a brace. */
function layoutAmong(lexemes: readonly Lexeme[]): Set<Lexeme> {
  const layout = new Set<Lexeme>();
  const isEnum: boolean[] = [];
  let startsEnum = false;
  for (const [i, lexeme] of lexemes.entries()) {
    const { text } = lexeme;
    if (text === '{' || text === '(') isEnum.push(startsEnum && text === '{');
    if (text === '}' || text === ')') isEnum.pop();
    startsEnum = text === 'enum' || (startsEnum && (lexeme.type === 'word' || text === ':' || text === '::'));
    if (text === ',' && (isEnum.at(-1) || lexemes[i + 1]?.text === '}')) layout.add(lexeme);
    if (text === ';' && lexemes[i - 1]?.text === '}') layout.add(lexeme);
  }
  return layout;
}

import type { Lexeme } from './lexemes.js';
import { STATEMENT_WORDS } from './macro-uses.js';

/** Valid code that the grammars reject, by the lexemes before, at and after a place, and what they read instead. */
const RESPELLINGS: [before: RegExp, run: string[], after: RegExp, instead: string[]][] = [
  // A type as the argument of a macro.
  [/^[(,]$/, ['struct'], /^\w+ ,/, ['']],
  [/^=$/, ['{', '}'], /^[,)]/, ['0', '']],
  [/^(\)|const|noexcept)$/, ['=', 'delete'], /^;/, ['', '']],
  [/^$/, ['export'], /^(?!module|import)\w/, ['']],
  [/^using$/, ['typename'], /^/, ['']],
];

/** Other spellings, no longer than the lexemes', that keep every name and its meaning. */
export function respell(lexemes: readonly Lexeme[]): Map<Lexeme, string> {
  const spellings = new Map<Lexeme, string>();
  const text = (i: number) => lexemes[i]?.text ?? '';
  for (const [i, lexeme] of lexemes.entries()) {
    for (const [before, run, after, instead] of RESPELLINGS) {
      if (!run.every((one, j) => one === text(i + j)) || !before.test(text(i - 1))) continue;
      if (!after.test(`${text(i + run.length)} ${text(i + run.length + 1)}`)) continue;
      for (const [j, spelling] of instead.entries()) spellings.set(lexemes[i + j] as Lexeme, spelling);
    }
    // The underlying type of an enum without a name.
    if (lexeme.text === ':' && text(i - 1) === 'enum') {
      for (let j = i; /^(::?|\w+)$/.test(text(j)); j++) spellings.set(lexemes[j] as Lexeme, '');
    }
  }
  return spellings;
}

/** C has no functions inside functions, so what looks like one is a macro for a loop. */
export function loopMacros(lexemes: readonly Lexeme[], partners: Map<number, number>): Lexeme[][] {
  return lexemes.flatMap(({ type, text }, i) => {
    const end = lexemes[i + 1]?.text === '(' ? (partners.get(i + 1) ?? i) + 1 : i;
    const isStatement = type === 'word' && !STATEMENT_WORDS.has(text) && /^[;{}]$/.test(lexemes[i - 1]?.text ?? '');
    return isStatement && lexemes[end]?.text === '{' ? [lexemes.slice(i, end)] : [];
  });
}

import { words } from '../toolkit/select.js';
import { isMacroLike, type Lexeme, pairParentheses } from './lexemes.js';

/** A use of a macro where the grammar allows no name. */
export interface MacroUse {
  lexemes: Lexeme[];
  /** `prefix` starts a declaration, `statement` stands alone, `head` has a block after it, `inner` is any other. */
  role: 'prefix' | 'statement' | 'head' | 'inner';
}

const set = (text: string) => new Set(words(text));
const QUALIFIERS = set('const volatile');
const STARTS_DECLARATION = set(`auto bool char class constexpr double enum explicit extern float friend inline int long
  short signed static struct template typedef typename union unsigned using virtual void ~`);
const STARTS_OTHER = set('namespace private protected public }');
export const STATEMENT_WORDS = set(`case catch co_await co_return co_yield defined delete do else for goto if new return
  sizeof switch throw while`);
const RECORDS = set('class struct union');
const SPECIFIERS = set(
  'const constexpr enum extern friend inline mutable register static typedef typename virtual volatile',
);
const BOUNDARIES = set('; { } :');
const FUNCTION_SUFFIXES = set('const noexcept override final');
const MAX_TYPE_LENGTH = 128;
const BRACKETING = /(^|_)(BEGIN|END|START|PUSH|POP|OPEN|CLOSE)(_|$)/;

/**
 * Macros are not expanded. One that stands for an attribute or for whole declarations is told by its capitals
 * and its place, so that the grammar can be spared it: `API int f(void) NOTHROW;`.
 */
export function findMacroUses(code: readonly Lexeme[]): MacroUse[] {
  const partners = pairParentheses(code);
  const text = (i: number) => code[i]?.text ?? '';
  const isWord = (i: number) => code[i]?.type === 'word' && !STATEMENT_WORDS.has(text(i));
  const afterUse = (i: number) => (text(i + 1) === '(' ? (partners.get(i + 1) ?? i) : i) + 1;

  const isRecord = (i: number) => RECORDS.has(text(i - 1)) && ['{', ':', 'final', '<'].includes(text(i + 1));
  const records = new Set(code.filter((_, i) => isRecord(i)).map((name) => name.text));

  /** True when a type and then a declarator start at `i`. */
  function startsDeclaration(from: number): boolean {
    let i = from;
    while (QUALIFIERS.has(text(i))) i++;
    if (STARTS_DECLARATION.has(text(i)) || (text(i) === 'operator' && isWord(i + 1))) return true;
    if (records.has(text(i)) && text(i + 1) === '(') return true;
    if (!isWord(i) || text(i) === 'operator') return false;
    for (let depth = 0; depth > 0 || ['::', '<'].includes(text(i + 1)) || text(i) === '::';) {
      depth += Number(text(++i) === '<') - Number(text(i) === '>');
      if (i > from + MAX_TYPE_LENGTH || text(i) === ';' || text(i) === '{' || text(i) === 'operator') return false;
    }
    return isWord(i + 1) || ['*', '&', '&&'].includes(text(i + 1));
  }

  /** True when `i` ends the parameters of a function, or what follows them. */
  function endsParameters(i: number): boolean {
    if (FUNCTION_SUFFIXES.has(text(i))) return endsParameters(i - 1);
    const name = (partners.get(i) ?? 0) - 1;
    return text(i) === ')' && isWord(name) && !isMacroLike(code[name]);
  }

  function roleOf(i: number, before: number): MacroUse['role'] | undefined {
    const next = afterUse(i);
    const hasArguments = next > i + 1;
    const isAtStart = before < 0 || BOUNDARIES.has(text(before));
    const isLast = (at: number) => at >= code.length || STARTS_OTHER.has(text(at));
    if (isAtStart && text(next) === '{' && !hasArguments) return text(before) === ':' ? undefined : 'inner';
    if (isAtStart && hasArguments) {
      if (text(next) === '{') return text(before) === ':' ? undefined : 'head';
      if (code[next]?.type === 'word' || (isLast(next) && text(before) !== ':' && text(next + 1) !== ','))
        return 'statement';
    }
    const isAfterStatement =
      before < 0 || text(before) === ';' || text(before) === '}' || (text(before) === '{' && isRecord(before - 1));
    if (isAtStart && isLast(next) && (isAfterStatement || text(next) !== '}')) return 'statement';
    if (isAtStart && code[next]?.type === 'word' && (BRACKETING.test(text(i)) || STATEMENT_WORDS.has(text(next))))
      return 'statement';
    if (isMacroLike(code[next]) && (text(next + 1) === '}' || (isAtStart && isMacroLike(code[next + 1]))))
      return 'inner';
    if (endsParameters(before) || text(before) === 'if') return 'inner';
    if (RECORDS.has(text(before)))
      return isWord(next) && ['{', ':', 'final'].includes(text(next + 1)) ? 'inner' : undefined;
    if (startsDeclaration(next) || (hasArguments && isWord(next))) return isAtStart ? 'prefix' : 'inner';
    // A condition among template parameters.
    if (hasArguments) return text(next) === '>' && text(before) === ',' ? 'inner' : undefined;
    // A calling convention.
    if (text(before) === '(' && text(next) === '*' && text(next + 2) === ')' && text(next + 3) === '(') return 'inner';
    const isAfterType = text(before) === '*' || (isWord(before) && !SPECIFIERS.has(text(before)));
    return isAfterType && isWord(next) && !QUALIFIERS.has(text(next)) ? 'inner' : undefined;
  }

  const uses: MacroUse[] = [];
  for (let i = 0, before = -1; i < code.length; i++) {
    const role = isMacroLike(code[i]) && !records.has(text(i)) ? roleOf(i, before) : undefined;
    if (!role) {
      before = i;
      continue;
    }
    const next = text(before) === 'if' ? i + 1 : afterUse(i);
    // `UNUSED(static int f(void)) {` wraps the heading of a function.
    if (role === 'head' && isWord(i + 2) && isWord(i + 3) && text(next - 2) === ')') {
      uses.push(
        { role: 'prefix', lexemes: code.slice(i, i + 2) },
        { role: 'inner', lexemes: code.slice(next - 1, next) },
      );
      i = before = next - 1;
      continue;
    }
    // An argument or a template parameter takes its comma with it.
    uses.push({ role, lexemes: code.slice(text(before) === ',' && text(next) === '>' ? before : i, next) });
    i = next - 1;
  }
  return uses;
}

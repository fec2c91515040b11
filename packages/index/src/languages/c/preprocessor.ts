import { AS_QUALIFIER, type Chain, follow, FOREIGN, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import { AS_TYPE, type Extractor, READ, type Rule, type Use } from '../toolkit/extractor.js';
import { selectOne } from '../toolkit/select.js';
import { depthOf, type Lexeme, pairParentheses } from './lexemes.js';
import { STATEMENT_WORDS } from './macro-uses.js';

const MAX_ARGUMENT_LEXEMES = 2000;

/** What the first name of a qualified one stands for. */
export function qualifier(x: Extractor, name: string, offset: number, block: Block): Chain {
  if (name === 'std') return FOREIGN;
  const binding = block.lookup(name);
  if (binding && !binding.isVariable && binding !== x.top.bindings.get(name))
    return x.name(name, offset, block, AS_TYPE);
  return follow(x.member(block.outside, name, offset, block, AS_TYPE), AS_QUALIFIER);
}

/** Reports the names in code that has no tree: a macro's body or arguments, or a part of a statement. */
function scan(x: Extractor, lexemes: readonly Lexeme[], block: Block): void {
  const partners = pairParentheses(lexemes);
  let [value, isDeclared] = [UNKNOWN, false];
  for (const [i, { type, text, start }] of lexemes.entries()) {
    const [before, after] = [lexemes[i - 1], lexemes[i + 1]?.text];
    if (type !== 'word' || STATEMENT_WORDS.has(text) || before?.text === '##' || after === '##') continue;
    const open = afterTemplateArguments(lexemes, i + 1);
    if (before?.text !== '::')
      isDeclared = before?.type === 'word' && !STATEMENT_WORDS.has(before.text) && before.text !== 'template';
    const isCall = lexemes[open]?.text === '(' && !isDeclared;
    const end = Math.min(partners.get(open) ?? 0, open + MAX_ARGUMENT_LEXEMES);
    const use: Use = isCall ? { kind: 'call', count: countOf(lexemes.slice(open + 1, end)) } : READ;
    if (before?.text === '.' || before?.text === '->' || before?.text === '::') {
      const isQualified = before.text === '::' && lexemes[i - 2]?.type === 'word';
      const isGlobal = before.text === '::' && lexemes[i - 2]?.text !== '>';
      value = x.member(isQualified ? value : isGlobal ? block.outside : UNKNOWN, text, start, block, use);
    } else {
      value = after === '::' ? qualifier(x, text, start, block) : x.name(text, start, block, use);
    }
  }
}

function afterTemplateArguments(lexemes: readonly Lexeme[], from: number): number {
  if (lexemes[from]?.text !== '<') return from;
  for (let i = from, depth = 0; i < from + 32 && /^([<>,*&]|::|\w+)$/.test(lexemes[i]?.text ?? ''); i++) {
    depth += Number(lexemes[i]?.text === '<') - Number(lexemes[i]?.text === '>');
    if (depth === 0) return i + 1;
  }
  return from;
}

/** Undefined where the arguments that a macro passes on may be any number. */
function countOf(inside: Lexeme[]): number | undefined {
  let [count, depth] = [Math.min(inside.length, 1), 0];
  for (const lexeme of inside) {
    depth += depthOf(lexeme);
    if (lexeme.text === '__VA_ARGS__') return undefined;
    if (depth === 0 && lexeme.text === ',') count++;
  }
  return count;
}

export const unparsed: Rule = (x, node, block) => scan(x, node.children as Lexeme[], block);

/** `TEST(suite, name) { … }` is a function that goes by that heading. */
export const macroFunction: Rule = (x, node, block) => {
  const head = selectOne(node, 'unparsed');
  const name = (head?.children ?? []).map((part) => x.text(part)).join('');
  const position = x.define(block, {
    node,
    nameNode: undefined,
    name,
    kind: 'function',
    body: selectOne(node, 'compound_statement'),
  });
  const inner = block.inside(position, true);
  inner.isLocal = true;
  x.children(node, inner);
};

export const directive: Rule = (x, node, block) => {
  const [keyword, first, ...rest] = node.children as Lexeme[];
  if (keyword?.text === 'include') {
    const written = x.text(first && { ...first, end: node.end });
    const chain = x.facts.import(/^["<]/.test(written) ? written.slice(0, -1) : '', node.start);
    x.facts.outline.opens.push(chain);
    x.facts.outline.reexports.push(chain);
  } else if (keyword?.text === 'define' && first) {
    const close =
      rest[0]?.text === '(' && rest[0].start === first.end ? rest.findIndex(({ text }) => text === ')') : -1;
    const body = rest.slice(close + 1);
    const [kind, arity] = close === -1 ? (['variable'] as const) : (['function', [0, null] as [number, null]] as const);
    const position = x.define(x.top, { node, nameNode: first, kind, body: body[0], arity });
    const inner = x.top.local(position);
    for (const { text } of rest.slice(0, close + 1)) inner.bind(text, UNKNOWN);
    scan(x, body, inner);
  } else if (first && /^(if|elif|undef)/.test(keyword?.text ?? '')) {
    scan(x, [first, ...rest], block);
  }
};

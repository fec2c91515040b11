import { shortName, type SymbolFact } from '@tg/index';
import { type Call, types } from '../syntax/shapes.js';
import type { Node } from '../syntax/source-file.js';
import type { Signature } from './parameters.js';

const SPREADS = types(
  'SpreadElement list_splat dictionary_splat variadic_argument variadic_unpacking variadic_placeholder',
);
const NAMES_CLASS = /(^|\.)(_?[A-Z]+[a-z]\w*|\w*(cls|[ck]lass)_*|type\(\w+\))$/;

/** Why a call does not fit a signature. */
export interface Misfit {
  problem: string;
  isCertain: boolean;
}

/** Undefined when the call fits. */
export function misfitOf(call: Call, signature: Signature, isBound: boolean): Misfit | undefined {
  const { parameters, takesReceiver, ignoresExtraArguments } = signature;
  const misfit = (problem: string, isCertain = true) => ({ problem, isCertain: isCertain && !signature.isWrapped });
  const given = call.arguments.filter((node) => !isSpread(node) && node.type !== 'attribute_item');
  const keywords = given.flatMap((node) =>
    /^(keyword_)?argument$/.test(node.type) ? (node.child('name')?.text ?? []) : [],
  );
  const receivers = Number(takesReceiver === 'class' || (isBound && takesReceiver === 'object'));
  const count = given.length - keywords.length + receivers;
  const single = parameters.filter(({ takes }) => takes === 'one');
  const positional = single.filter(({ by }) => by !== 'keyword');
  const filled = positional.slice(0, count);

  if (count > positional.length && !ignoresExtraArguments && !parameters.some(({ takes }) => takes === 'rest'))
    return misfit(
      `passes ${count - receivers} arguments by position, and it takes at most ${positional.length - receivers}`,
    );
  for (const keyword of keywords) {
    const target = single.find(({ name, by }) => name === keyword && by !== 'position');
    if (target && filled.includes(target)) return misfit(`passes ${keyword} twice`);
    if (!target && !parameters.some(({ takes }) => takes === 'keywords'))
      return misfit(`passes ${keyword} by a name that it does not take`);
    if (target) filled.push(target);
  }
  const left = single.filter((one) => !filled.includes(one) && one.need !== 'optional');
  const lacking = left.find(({ need }) => need === 'required') ?? left[0];
  if (!lacking) return undefined;
  // In Go, one call can stand for several arguments.
  const [only] = given;
  const mayExpand = given.length === 1 && only?.type === 'call_expression' && only.parent?.type === 'argument_list';
  const hasSpread = call.arguments.some(isSpread);
  return misfit(
    `does not pass ${lacking.name || lacking.type}`,
    lacking.need === 'required' && !hasSpread && !mayExpand,
  );
}

function isSpread({ type, children }: Node): boolean {
  return SPREADS.has(type === 'argument' ? (children.at(-1)?.type ?? '') : type);
}

/**
 * Whether the language supplies the receiver, as in `object.method()` but not in `Type.method(object)`. Both, where the
 * receiver is only spelled like a class.
 */
export function bindingsOf({ node, receiver, name }: Call, { name: symbol, kind }: SymbolFact): boolean[] {
  const callee = node.child('function');
  if (kind === 'constructor' && name !== shortName(symbol)) return [true];
  if (callee?.type !== 'attribute') return [callee?.type === 'field_expression'];
  if (shortName(receiver) === symbol.split('.').at(-2)) return [false];
  return NAMES_CLASS.test(receiver) ? [false, true] : [true];
}

import { type Chain, collectionOf, follow, FOREIGN, instanceOf, RETURNED, unify, UNKNOWN } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import { words } from '../toolkit/select.js';

/** The scope entry for the instance of the class whose method this is. */
export const ENCLOSING_INSTANCE = '<self>';

export const BUILT_IN_CLASSES = new Set(
  words('bool bytearray bytes dict float frozenset int list set str tuple Dict FrozenSet List Set Tuple'),
);

/** Generic types whose members are those of their first argument. */
const WRAPPERS = new Set(words('Optional Annotated ClassVar Final Awaitable'));
const SEQUENCES = new Set(
  words(`AsyncGenerator AsyncIterable AsyncIterator Collection ContextVar Deque FrozenSet Generator Iterable Iterator List
  MutableSequence Sequence Set deque frozenset list set`),
);
const MAPPINGS = new Set(words('DefaultDict Dict Mapping MutableMapping OrderedDict defaultdict dict'));

/** What a value with this annotation is. It is read from text, as annotations may be quoted. */
export function valueOfAnnotation(text: string, scope: Scope): Chain {
  return valueOf(text.replaceAll(/["'\s]/g, ''), scope);
}

export function named(name: string, scope: Scope): Chain {
  return scope.lookup(name) ?? (BUILT_IN_CLASSES.has(name) ? FOREIGN : name);
}

function valueOf(annotation: string, scope: Scope): Chain {
  const options = split(annotation, '|');
  if (options.length > 1) return valueOfUnion(options, scope);
  const [, path, inner = ''] = /^([\w.]+)(?:\[(.*)\])?$/.exec(annotation) ?? [];
  if (path === undefined) return UNKNOWN;
  const [head = '', ...rest] = path.split('.');
  const name = rest.at(-1) ?? head;
  const parameters = split(inner, ',');
  const [first = '', second = ''] = parameters;
  const type = rest.reduce(follow, named(head, scope));
  if (type.startsWith(':')) return instanceOf(type);
  if (name === 'Union') return valueOfUnion(parameters, scope);
  if (WRAPPERS.has(name)) return valueOf(first, scope);
  if (name === 'Type' || name === 'type') return classOf(valueOf(first, scope));
  if (name === 'Callable') return `${valueOf(second, scope)}.${RETURNED}`;
  if (name === 'Self') return scope.lookup(ENCLOSING_INSTANCE) ?? UNKNOWN;
  // A name that the file imports may be a class of the repository's, which only the evaluator can tell.
  const own = rest.length === 0 && type !== FOREIGN ? name : '';
  if (SEQUENCES.has(name) || second === '...') return collectionOf(valueOf(first, scope), 'sequence', own);
  if (MAPPINGS.has(name)) return collectionOf(valueOf(second, scope), 'mapping', own);
  return BUILT_IN_CLASSES.has(name) ? FOREIGN : instanceOf(type);
}

function valueOfUnion(options: string[], scope: Scope): Chain {
  return unify(options.filter((option) => option !== 'None').map((option) => valueOf(option, scope)));
}

function classOf(instance: Chain): Chain {
  return instance.endsWith('.()') ? instance.slice(0, -'.()'.length) : UNKNOWN;
}

/** Splits at each separator that is outside brackets. */
function split(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if (character === '[' || character === '(') depth++;
    if (character === ']' || character === ')') depth--;
    if (character === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts;
}

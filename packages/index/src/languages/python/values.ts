import { CALL, type Chain, follow, FOREIGN, instanceOf, SUPER, unify, UNKNOWN } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';

/** The scope entry for the instance of the class whose method this is. */
export const ENCLOSING_INSTANCE = '<self>';

const BUILT_IN_CLASSES = new Set(
  'bool bytearray bytes dict float frozenset int list set str tuple Dict FrozenSet List Set Tuple'.split(' '),
);

const LITERALS = new Set(
  `string concatenated_string integer float true false list dictionary set tuple
  list_comprehension dictionary_comprehension set_comprehension`.split(/\s+/),
);

/** Generic types whose members are those of their first argument. */
const WRAPPER_TYPES = new Set(['Optional', 'Annotated', 'ClassVar', 'Final', 'Awaitable', 'Type', 'type']);

/** Works out what expressions and annotations stand for. */
export class Values {
  readonly #source: string;

  constructor(source: string) {
    this.#source = source;
  }

  text(node: SyntaxNode | undefined): string {
    return node ? this.#source.slice(node.start, node.end) : '';
  }

  of(node: SyntaxNode | undefined, scope: Scope): Chain {
    switch (node?.type) {
      case 'identifier':
        return this.#named(this.text(node), scope);
      case 'attribute':
        return follow(this.of(child(node, 'object'), scope), this.text(child(node, 'attribute')));
      case 'call': {
        const callee = child(node, 'function');
        const name = this.text(callee);
        if (name === 'super') return follow(scope.lookup(ENCLOSING_INSTANCE) ?? UNKNOWN, SUPER);
        const value = this.of(callee, scope);
        return BUILT_IN_CLASSES.has(name) ? instanceOf(value) : follow(value, CALL);
      }
      case 'await':
      case 'parenthesized_expression':
        return this.of(node.children[1], scope);
      case 'assignment':
        return this.of(child(node, 'right'), scope);
      default:
        return node && LITERALS.has(node.type) ? FOREIGN : UNKNOWN;
    }
  }

  /** Like `of`, but `None` says nothing about what a name holds. */
  assigned(node: SyntaxNode | undefined, scope: Scope): Chain | undefined {
    return node?.type === 'none' ? undefined : this.of(node, scope);
  }

  /** What a value with the annotation `node` is. Read from text, as annotations may be quoted. */
  ofType(node: SyntaxNode | undefined, scope: Scope): Chain {
    return this.#ofTypeText(this.text(node).replaceAll(/["'\s]/g, ''), scope);
  }

  #ofTypeText(annotation: string, scope: Scope): Chain {
    const type = annotation.replace(/^None\||\|None$/, '');
    const [, path, parameters = ''] = /^([\w.]+)(?:\[(.*)\])?$/.exec(type) ?? [];
    if (path === undefined) {
      const options = type.includes('[') ? [] : type.split('|');
      return options.length > 1 ? unify(options.map((option) => this.#ofTypeText(option, scope))) : UNKNOWN;
    }
    const [first = '', ...rest] = path.split('.');
    const name = rest.at(-1) ?? first;
    if (WRAPPER_TYPES.has(name)) return this.#ofTypeText(parameters.replace(/,[^\]]*$/, ''), scope);
    if (name === 'Self') return scope.lookup(ENCLOSING_INSTANCE) ?? UNKNOWN;
    if (BUILT_IN_CLASSES.has(name) && !scope.lookup(path)?.startsWith(':')) return FOREIGN;
    return instanceOf(rest.reduce(follow, this.#named(first, scope)));
  }

  #named(name: string, scope: Scope): Chain {
    return scope.lookup(name) ?? (BUILT_IN_CLASSES.has(name) ? FOREIGN : name);
  }
}

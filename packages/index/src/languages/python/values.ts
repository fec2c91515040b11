import { CALL, type Chain, follow, FOREIGN, instanceOf, ITEM, SUPER, unify, UNKNOWN } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import { select } from '../toolkit/select.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';
import { BUILT_IN_CLASSES, ENCLOSING_INSTANCE, named, valueOfAnnotation } from './annotations.js';

const LITERALS = new Set(
  `string concatenated_string integer float true false list dictionary set tuple
  list_comprehension dictionary_comprehension set_comprehension`.split(/\s+/),
);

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
        return named(this.text(node), scope);
      case 'attribute':
        return follow(this.of(child(node, 'object'), scope), this.text(child(node, 'attribute')));
      case 'call': {
        const callee = child(node, 'function');
        const name = this.text(callee);
        if (name === 'super') return follow(scope.lookup(ENCLOSING_INSTANCE) ?? UNKNOWN, SUPER);
        if (/^(t\.|typing\.)?cast$/.test(name)) return this.ofType(select(node, 'arguments/*')[0], scope);
        const value = this.of(callee, scope);
        return BUILT_IN_CLASSES.has(name) ? instanceOf(value) : follow(value, CALL);
      }
      case 'subscript': {
        const collection = this.of(child(node, 'value'), scope);
        return child(node, 'subscript')?.type === 'slice' ? collection : follow(collection, ITEM);
      }
      case 'boolean_operator':
      case 'conditional_expression': {
        const options = select(node, '*');
        return unify([options[0], options.at(-1)].flatMap((option) => this.assigned(option, scope) ?? []));
      }
      case 'named_expression':
        return this.of(child(node, 'value'), scope);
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

  ofType(node: SyntaxNode | undefined, scope: Scope): Chain {
    return valueOfAnnotation(this.text(node), scope);
  }
}

import { CALL, type Chain, COMPUTED, EACH, follow, memberUse, UNKNOWN } from '../chain.js';
import type { UseKind } from '../facts.js';
import type { FactsBuilder } from '../toolkit/facts-builder.js';
import { Scope } from '../toolkit/scope.js';
import { select, selectOne } from '../toolkit/select.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';
import { bindParameters, bindTarget, visitAssignment, visitDefinition } from './definitions.js';
import { importModule, visitImport } from './imports.js';
import { visitPattern } from './patterns.js';
import type { Results } from './results.js';
import { Values } from './values.js';

const LOADS_MODULE = /(^|\.)(import_module|__import__|importorskip|spec_from_file_location)$/;

/** Walks one module and reports its definitions, imports and uses. */
export class Extractor {
  readonly facts: FactsBuilder;
  readonly values: Values;
  /** What else a name of the module is imported or defined as, in other branches of an `if` or `try`. */
  readonly #alternatives = new Map<string, Chain[]>();
  #results: Results = { returned: [], yielded: [] };

  constructor(facts: FactsBuilder, source: string) {
    this.facts = facts;
    this.values = new Values(source);
  }

  module(root: SyntaxNode): void {
    const scope = new Scope();
    // Loading a module first loads its package.
    this.facts.import('.', 0, 'optional');
    this.visit(root, scope);
    for (const name of scope.names) {
      for (const other of this.#alternatives.get(name)?.slice(1) ?? []) this.facts.export(name, () => other);
      this.facts.export(name, () => scope.lookup(name));
    }
  }

  /** Binds a function, a class or an imported name. */
  declare(scope: Scope, name: string, value: Chain): void {
    scope.declare(name, value);
    if (scope.parent) return;
    const known = this.#alternatives.get(name) ?? [];
    // Definitions of one name are one symbol already.
    const isKnown = known.some((other) => other === value || (other.startsWith(':') && value.startsWith(':')));
    if (!isKnown) this.#alternatives.set(name, [...known, value]);
  }

  visit(node: SyntaxNode | undefined, scope: Scope): void {
    if (!node) return;
    switch (node.type) {
      case 'global_statement':
      case 'nonlocal_statement':
      case 'future_import_statement':
        return;
      case 'identifier':
      case 'attribute':
        return this.use(node, scope, 'read');
      case 'call':
        return this.#call(node, scope);
      case 'keyword_argument':
        return this.visit(child(node, 'value'), scope);
      case 'assignment':
        return visitAssignment(this, node, scope);
      case 'function_definition':
      case 'class_definition':
      case 'decorated_definition':
        return visitDefinition(this, node, scope);
      case 'import_statement':
      case 'import_from_statement':
        return visitImport(this, node, scope);
      case 'return_statement':
        this.#results.returned.push(...select(node, '*'));
        return this.#children(node, scope);
      case 'yield':
        // What `yield from` gives is not known, and nor is the value of the statement itself.
        this.#results.yielded.push(...(node.children[1]?.type === 'from' ? [node] : select(node, '*')));
        return this.#children(node, scope);
      case 'for_statement':
      case 'for_in_clause':
        return this.#binding(node, 'left', child(node, 'right'), [EACH], scope);
      case 'named_expression':
        return this.#binding(node, 'name', child(node, 'value'), [], scope);
      case 'with_statement': {
        const enter = node.children[0]?.type === 'async' ? '__aenter__' : '__enter__';
        for (const item of select(node, 'with_clause/with_item/value')) {
          if (item.type === 'as_pattern') this.#binding(item, 'alias', item.children[0], [enter, CALL], scope);
          else this.visit(item, scope);
        }
        return this.visit(child(node, 'body'), scope);
      }
      case 'as_pattern':
        return this.#binding(node, 'alias', node.children[0], [CALL], scope);
      case 'case_pattern':
        return visitPattern(this, node, scope);
      case 'type':
        return this.#annotation(node, scope);
      case 'lambda': {
        const inner = new Scope(scope, scope.owner, true);
        bindParameters(this, child(node, 'parameters'), scope, inner);
        return this.visit(child(node, 'body'), inner);
      }
      case 'list_comprehension':
      case 'set_comprehension':
      case 'dictionary_comprehension':
      case 'generator_expression':
        return this.#children(node, new Scope(scope, scope.owner, true));
      default:
        return this.#children(node, scope);
    }
  }

  use(node: SyntaxNode | undefined, scope: Scope, kind: UseKind): void {
    const { facts, values } = this;
    if (node?.type === 'identifier') {
      const name = values.text(node);
      const isWorthKeeping = () => kind === 'call' || facts.outline.opens.length > 0;
      facts.use(scope, node.start, kind, () => scope.lookup(name) ?? (isWorthKeeping() ? name : undefined));
      const [first, ...others] = this.#alternatives.get(name) ?? [];
      for (const other of others)
        facts.use(scope, node.start, kind, () => (scope.lookup(name) === first ? other : undefined));
    } else if (node?.type === 'attribute') {
      const [receiver, member] = [child(node, 'object'), child(node, 'attribute')];
      facts.use(scope, member?.start ?? node.start, kind, () =>
        memberUse(values.of(receiver, scope), values.text(member)),
      );
      this.visit(receiver, scope);
    } else {
      this.visit(node, scope);
    }
  }

  /** Visits a function's body, and returns the expressions that it hands back. */
  functionBody(body: SyntaxNode | undefined, scope: Scope): Results {
    const outer = this.#results;
    const results: Results = (this.#results = { returned: [], yielded: [] });
    this.visit(body, scope);
    this.#results = outer;
    return results;
  }

  #children(node: SyntaxNode, scope: Scope): void {
    for (const part of node.children) if (part.isNamed) this.visit(part, scope);
  }

  /** A node that binds `target` to `source`, after some steps. */
  #binding(node: SyntaxNode, target: string, source: SyntaxNode | undefined, steps: string[], scope: Scope): void {
    const names = selectOne(node, target);
    const only = names?.type === 'as_pattern_target' ? names.children[0] : names;
    bindTarget(this, only, scope, () => steps.reduce(follow, this.values.of(source, scope)));
    for (const part of node.children) if (part !== names) this.visit(part, scope);
  }

  /** A quoted annotation still uses the names in it. */
  #annotation(node: SyntaxNode, scope: Scope): void {
    const text = this.values.text(node);
    for (const quoted of /\b(Literal|Annotated)\[/.test(text) ? [] : text.matchAll(/(["'])[^"']*\1/g)) {
      for (const [path] of quoted[0].matchAll(/[\w.]+/g)) {
        const [head = '', ...rest] = path.split('.');
        this.facts.use(scope, node.start + quoted.index, 'type', () =>
          rest.reduce(follow, scope.lookup(head) ?? UNKNOWN),
        );
      }
    }
    this.#children(node, scope);
  }

  #call(node: SyntaxNode, scope: Scope): void {
    const [callee, parameters] = [child(node, 'function'), child(node, 'arguments')];
    if (
      LOADS_MODULE.test(
        this.values.text(child(callee, 'attribute') ?? (callee?.type === 'identifier' ? callee : undefined)),
      )
    ) {
      const module = /^["']([\w.]+)["']$/.exec(this.values.text(parameters?.children[1]))?.[1];
      importModule(this, this.values.text(callee).endsWith('location') ? '' : (module ?? ''), node.start);
    }
    if (this.values.text(callee) === 'getattr') {
      const [receiver, name] = select(parameters, '*');
      const member = /^["'](\w+)["']$/.exec(this.values.text(name))?.[1] ?? COMPUTED;
      this.facts.use(scope, node.start, 'read', () => memberUse(this.values.of(receiver, scope), member));
    }
    this.use(callee, scope, 'call');
    this.visit(parameters, scope);
  }
}

import { memberUse } from '../chain.js';
import type { UseKind } from '../facts.js';
import type { FactsBuilder } from '../toolkit/facts-builder.js';
import { Scope } from '../toolkit/scope.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';
import { bindParameters, bindUnknown, visitAssignment, visitDefinition } from './definitions.js';
import { importModule, visitImport } from './imports.js';
import { Values } from './values.js';

const LOADS_MODULE = /(^|\.)(import_module|__import__|importorskip|spec_from_file_location)$/;

/** Walks one module and reports its definitions, imports and uses. */
export class Extractor {
  readonly facts: FactsBuilder;
  readonly values: Values;

  constructor(facts: FactsBuilder, source: string) {
    this.facts = facts;
    this.values = new Values(source);
  }

  module(root: SyntaxNode): void {
    const scope = new Scope();
    // Loading a module first loads its package.
    this.facts.import('.', 0, 'optional');
    this.visit(root, scope);
    for (const name of scope.names) this.facts.export(name, () => scope.lookup(name));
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

  #children(node: SyntaxNode, scope: Scope): void {
    const isLoop = node.type === 'for_statement' || node.type === 'for_in_clause';
    for (const part of node.children) {
      const isTarget =
        part.type === 'as_pattern_target' ||
        (isLoop && part.field === 'left') ||
        (node.type === 'named_expression' && part.field === 'name');
      if (isTarget) bindUnknown(this, part, scope);
      else this.visit(part, scope);
    }
  }

  #call(node: SyntaxNode, scope: Scope): void {
    const [callee, parameters] = [child(node, 'function'), child(node, 'arguments')];
    if (LOADS_MODULE.test(this.values.text(child(callee, 'attribute') ?? callee))) {
      const module = /^["']([\w.]+)["']$/.exec(this.values.text(parameters?.children[1]))?.[1];
      importModule(this, this.values.text(callee).endsWith('location') ? '' : (module ?? ''), node.start);
    }
    this.use(callee, scope, 'call');
    this.visit(parameters, scope);
  }
}

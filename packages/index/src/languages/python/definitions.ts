import { instanceOf, symbolChain, UNKNOWN } from '../chain.js';
import type { SymbolKind } from '../facts.js';
import { type LazyChain, Scope } from '../toolkit/scope.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';
import { ENCLOSING_INSTANCE } from './annotations.js';
import type { Extractor } from './extractor.js';
import { declareFixture, fixtureValue, isFixture } from './fixtures.js';
import { resultOf } from './results.js';

const PROPERTY_DECORATOR = /(property|\.setter|\.getter|\.deleter)$/;

function isPrivate(name: string): boolean {
  return name.startsWith('_') && !name.endsWith('__');
}

function isClassBody({ facts }: Extractor, scope: Scope): boolean {
  return facts.outline.symbols[scope.owner]?.kind === 'class';
}

/** A function or class. `span` is the definition with its decorators. */
export function visitDefinition(extractor: Extractor, span: SyntaxNode, scope: Scope): void {
  const { facts, values } = extractor;
  const node = child(span, 'definition') ?? span;
  const nameNode = child(node, 'name');
  const name = values.text(nameNode);
  const decorators = span.children
    .filter(({ type }) => type === 'decorator')
    .flatMap(({ children }) => children[1] ?? []);
  const decoratorNames = decorators.map((decorator) => values.text(decorator));
  const isMember = isClassBody(extractor, scope);
  const position = facts.define(scope, {
    name,
    kind: kindOf(node, name, isMember, decoratorNames),
    nameStart: nameNode?.start ?? node.start,
    start: span.start,
    bodyStart: child(node, 'body')?.start,
    end: span.end,
    isPrivate: isPrivate(name),
  });
  extractor.declare(scope, name, symbolChain(position));
  if (isFixture(decoratorNames)) declareFixture(extractor, scope, name, decoratorNames, symbolChain(position));

  const header = new Scope(scope, position);
  for (const decorator of decorators) extractor.use(decorator, header, 'call');
  if (node.type === 'class_definition') return visitClass(extractor, node, header);

  // A method does not see the names of its class's body.
  const inner = new Scope(isMember ? scope.parent : scope, position, true);
  if (isMember) {
    const self = symbolChain(scope.owner);
    inner.declare(ENCLOSING_INSTANCE, instanceOf(self));
    const receiver = child(node, 'parameters')?.children.find(({ type }) => type !== '(' && type !== 'comment');
    if (receiver && !decoratorNames.includes('staticmethod')) {
      inner.declare(
        values.text(receiver.children[0] ?? receiver),
        decoratorNames.includes('classmethod') || name === '__new__' ? self : instanceOf(self),
      );
    }
  }
  const takesFixtures = isFixture(decoratorNames) || (name.startsWith('test') && !scope.isLocal);
  bindParameters(extractor, child(node, 'parameters'), header, inner, (parameter) =>
    takesFixtures
      ? fixtureValue(extractor, header, values.text(parameter), parameter.start, decoratorNames)
      : undefined,
  );
  extractor.visit(child(node, 'return_type'), header);
  const results = extractor.functionBody(child(node, 'body'), inner);
  if (decoratorNames.some((decorator) => /\.(setter|deleter)$/.test(decorator))) return;
  facts.describe(position, facts.symbol(position).kind === 'property' ? 'value' : 'returns', () =>
    resultOf(values, node, results, inner, isFixture(decoratorNames)),
  );
}

function kindOf(node: SyntaxNode, name: string, isMember: boolean, decorators: string[]): SymbolKind {
  if (node.type === 'class_definition') return 'class';
  if (!isMember) return 'function';
  if (decorators.some((decorator) => PROPERTY_DECORATOR.test(decorator))) return 'property';
  return name === '__init__' ? 'constructor' : 'method';
}

function visitClass(extractor: Extractor, node: SyntaxNode, scope: Scope): void {
  const superclasses = child(node, 'superclasses');
  const outer = new Scope(scope.parent, scope.owner);
  extractor.visit(superclasses, outer);
  for (const argument of superclasses?.children ?? []) {
    const base = argument.type === 'subscript' ? child(argument, 'value') : argument;
    if (base?.type === 'identifier' || base?.type === 'attribute' || base?.type === 'call') {
      extractor.facts.inherit(scope.owner, () => extractor.values.of(base, outer));
    }
  }
  extractor.visit(child(node, 'body'), scope);
}

/** Defaults and annotations belong to `outer`; the names to `inner`. */
export function bindParameters(
  extractor: Extractor,
  parameters: SyntaxNode | undefined,
  outer: Scope,
  inner: Scope,
  passed?: (name: SyntaxNode) => LazyChain | undefined,
): void {
  for (const parameter of parameters?.children ?? []) {
    const target = parameter.type.endsWith('_parameter') ? parameter.children[0] : parameter;
    const annotation = child(parameter, 'type');
    extractor.visit(annotation, outer);
    extractor.visit(child(parameter, 'value'), outer);
    const isPlain =
      target?.type === 'identifier' &&
      !child(parameter, 'value') &&
      !/^(self|cls)$/.test(extractor.values.text(target));
    const value = isPlain ? passed?.(target) : undefined;
    if (target?.type === 'identifier' && annotation) {
      inner.declare(extractor.values.text(target), () => extractor.values.ofType(annotation, outer));
    } else {
      bindTarget(extractor, target, inner, value);
    }
  }
}

/** Binds a name to `value`, and every name of a target such as `a, (b, *c)` to an unknown one. */
export function bindTarget(
  extractor: Extractor,
  target: SyntaxNode | undefined,
  scope: Scope,
  value: LazyChain = () => UNKNOWN,
): void {
  if (target?.type === 'identifier') scope.assign(extractor.values.text(target), value);
  else if (target?.type === 'attribute' || target?.type === 'subscript') extractor.visit(target, scope);
  else for (const part of target?.children ?? []) bindTarget(extractor, part, scope);
}

export function visitAssignment(extractor: Extractor, node: SyntaxNode, scope: Scope): void {
  const { facts, values } = extractor;
  const [left, annotation, right] = [child(node, 'left'), child(node, 'type'), child(node, 'right')];
  const value = () => (annotation ? values.ofType(annotation, scope) : values.assigned(right, scope));
  const bind = (home: Scope, name: string) => (annotation ? home.declare(name, value) : home.assign(name, value));
  const isMember = isClassBody(extractor, scope);
  let owner = scope;

  if (left?.type === 'identifier' && (isMember || !scope.isLocal)) {
    const name = values.text(left);
    const { start, end } = node;
    const kind = isMember ? 'property' : 'variable';
    const position = facts.define(scope, {
      name,
      kind,
      nameStart: start,
      start,
      bodyStart: right?.start,
      end,
      isPrivate: isPrivate(name),
    });
    facts.describe(position, 'value', value);
    scope.declare(name, symbolChain(position));
    owner = new Scope(scope, position);
  } else if (left?.type === 'identifier') {
    bind(scope, values.text(left));
  } else {
    bindTarget(extractor, left, scope);
    const classPosition = facts.outline.symbols[scope.owner]?.parent;
    if (left?.type === 'attribute' && values.text(child(left, 'object')) === 'self' && classPosition !== undefined) {
      bind(facts.fieldsOf(classPosition), values.text(child(left, 'attribute')));
    }
  }
  extractor.visit(annotation, owner);
  if (right?.type === 'assignment') visitAssignment(extractor, right, scope);
  else extractor.visit(right, owner);
}

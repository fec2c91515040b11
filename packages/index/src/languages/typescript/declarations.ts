import { follow, instanceOf, symbolChain, UNKNOWN } from '../chain.js';
import type { SymbolKind } from '../facts.js';
import { type LazyChain, Scope } from '../toolkit/scope.js';
import {
  annotationOf,
  dottedName,
  isFunction,
  isRequired,
  keyName,
  type Node,
  type NodeOf,
  startOf,
  unwrap,
} from './ast.js';
import type { Extractor } from './extractor.js';

interface Declared {
  name: string;
  /** Where the name stands. */
  key: Node;
  /** The whole declaration. */
  span: Node;
  value?: Node | null | undefined;
  annotation?: Node | undefined;
  isMember?: boolean;
  isPrivate?: boolean;
}

type Signature = Node & { params: Node[]; returnType?: Node | null; typeParameters?: Node | null; body?: Node | null };

/** Defines a symbol for whatever a name is given: a function, a class, an object with methods or plain data. */
export function defineValue(extractor: Extractor, scope: Scope, declared: Declared): number {
  const { facts, values } = extractor;
  const { name, key, span, annotation, isMember = false, isPrivate = false } = declared;
  const value = declared.value && unwrap(declared.value);
  const body = value && 'body' in value && !Array.isArray(value.body) ? value.body : value;
  const position = facts.define(scope, {
    name,
    kind: kindOf(value, name, isMember),
    nameStart: key.start,
    start: startOf(value ?? span, span),
    bodyStart: body === value && value && 'params' in value ? undefined : body?.start,
    end: span.end,
    isPrivate,
  });
  const inner = new Scope(scope, position);
  if (annotation) extractor.visit(annotation, inner);
  if (value && 'params' in value && !('typeName' in value)) {
    visitFunction(extractor, value as Signature, inner, { position, keepsThis: isMember });
  } else if (value?.type === 'ClassDeclaration' || value?.type === 'ClassExpression') {
    visitClass(extractor, value, inner);
  } else {
    if (value?.type === 'ObjectExpression') visitObject(extractor, value, inner);
    else if (declared.value) extractor.visit(declared.value, inner);
    facts.describe(position, 'value', () =>
      annotation ? values.ofType(annotation, scope) : declared.value ? values.of(declared.value, scope) : undefined,
    );
  }
  return position;
}

function kindOf(value: Node | null | undefined, name: string, isMember: boolean): SymbolKind {
  if (value?.type === 'ClassDeclaration' || value?.type === 'ClassExpression') return 'class';
  if (!value || !('params' in value)) return isMember ? 'property' : 'variable';
  return isMember ? (name === 'constructor' ? 'constructor' : 'method') : 'function';
}

export function visitVariables(
  extractor: Extractor,
  node: NodeOf<'VariableDeclaration'>,
  scope: Scope,
  statement: Node,
): void {
  const { facts, values } = extractor;
  const isPrivate = statement === node;
  const home = node.kind === 'var' ? extractor.hoistingScope : scope;
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    const span = node.declarations.length === 1 ? statement : declarator;
    const isSymbol = scope.isLocal ? isFunction(init) : !(isPrivate && isRequired(init));
    if (id.type === 'Identifier' && isSymbol) {
      const declared = { name: id.name, key: id, span, value: init, annotation: annotationOf(id), isPrivate };
      const position = defineValue(extractor, scope, declared);
      home.declare(id.name, symbolChain(position));
      if (init?.type === 'AssignmentExpression') extractor.exportAssigned(init, position);
      continue;
    }
    bindPattern(
      extractor,
      id,
      scope,
      () => (init ? values.of(init, scope) : UNKNOWN),
      (name, value) => {
        if (!isSymbol) return home.declare(name.name, value);
        const position = facts.define(scope, {
          name: name.name,
          kind: 'variable',
          nameStart: name.start,
          start: span.start,
          end: span.end,
          isPrivate,
        });
        facts.describe(position, 'value', value);
        home.declare(name.name, symbolChain(position));
      },
    );
    if (init) extractor.visit(init, scope);
  }
}

/** Binds each name of a parameter or destructuring pattern to the part of `source` that it takes. */
export function bindPattern(
  extractor: Extractor,
  pattern: Node,
  scope: Scope,
  source: LazyChain,
  bind = (name: NodeOf<'Identifier'>, value: LazyChain) => scope.declare(name.name, value),
): void {
  const annotation = annotationOf(pattern);
  const value: LazyChain = annotation ? () => extractor.values.ofType(annotation, scope) : source;
  const descend = (part: Node, partValue: LazyChain) => bindPattern(extractor, part, scope, partValue, bind);
  if (annotation) extractor.visit(annotation, scope);
  extractor.decorators(pattern, scope);
  switch (pattern.type) {
    case 'Identifier':
      return bind(pattern, value);
    case 'AssignmentPattern':
      extractor.visit(pattern.right, scope);
      return descend(pattern.left, value);
    case 'TSParameterProperty':
      return descend(pattern.parameter, value);
    case 'RestElement':
      return descend(pattern.argument, () => UNKNOWN);
    case 'ArrayPattern':
      for (const element of pattern.elements) if (element) descend(element, () => UNKNOWN);
      return;
    case 'ObjectPattern':
      for (const property of pattern.properties) {
        if (property.type === 'RestElement') {
          descend(property, value);
          continue;
        }
        const name = keyName(property.key, property.computed);
        if (property.computed) extractor.visit(property.key, scope);
        const taken = () => (name === undefined ? UNKNOWN : follow(value() ?? UNKNOWN, name));
        extractor.facts.use(scope, property.start, 'read', taken);
        descend(property.value, taken);
      }
  }
}

export function visitFunction(
  extractor: Extractor,
  node: Signature,
  outer: Scope,
  { position, keepsThis = false }: { position?: number; keepsThis?: boolean } = {},
): void {
  const scope = new Scope(outer, outer.owner, true);
  const { facts, values } = extractor;
  bindTypeParameters(extractor, node.typeParameters, scope);
  for (const parameter of node.params) bindPattern(extractor, parameter, scope, () => UNKNOWN);
  if (node.type !== 'ArrowFunctionExpression' && !keepsThis) scope.declare('this', UNKNOWN);
  if (node.type === 'FunctionExpression' && node.id) {
    scope.declare(node.id.name, position === undefined ? UNKNOWN : symbolChain(position));
  }
  const returned = node.returnType && annotationOf({ typeAnnotation: node.returnType } as Node);
  if (returned) extractor.visit(returned, scope);
  if (position !== undefined) {
    facts.describe(position, 'returns', () =>
      returned ? values.ofType(returned, scope) : inferredReturn(extractor, node, scope),
    );
  }
  if (node.body) extractor.functionBody(node.body, scope);
}

/** Only for a function that is a single expression or a single `return`. */
function inferredReturn({ values }: Extractor, { body }: Signature, scope: Scope) {
  if (body?.type !== 'BlockStatement') return body ? values.of(body, scope) : undefined;
  const [only] = body.body;
  return only?.type === 'ReturnStatement' && only.argument ? values.of(only.argument, scope) : undefined;
}

export function bindTypeParameters(extractor: Extractor, declaration: Node | null | undefined, scope: Scope): void {
  if (declaration?.type !== 'TSTypeParameterDeclaration') return;
  for (const parameter of declaration.params) scope.declare(parameter.name.name, UNKNOWN);
  extractor.visit(declaration, scope);
}

/** `scope` belongs to the class's symbol. */
function visitClass(extractor: Extractor, node: NodeOf<'ClassDeclaration' | 'ClassExpression'>, scope: Scope): void {
  const { facts, values } = extractor;
  const self = symbolChain(scope.owner);
  extractor.decorators(node, scope);
  bindTypeParameters(extractor, node.typeParameters, scope);
  if (node.id) scope.declare(node.id.name, self);
  scope.declare('this', instanceOf(self));
  for (const base of [node.superClass, ...(node.implements ?? []).map(({ expression }) => expression)]) {
    if (!base) continue;
    extractor.visit(base, scope);
    facts.inherit(scope.owner, () => values.of(base, scope));
  }
  if (node.superTypeArguments) extractor.visit(node.superTypeArguments, scope);
  for (const member of node.body.body) visitMember(extractor, member, scope);
}

/** A member of a class, an interface or an object type. */
export function visitMember(extractor: Extractor, member: Node, scope: Scope): void {
  const name = 'key' in member && 'computed' in member ? keyName(member.key, member.computed) : undefined;
  if (name === undefined || !('key' in member)) return extractor.visit(member, scope);
  const value = member.type === 'TSMethodSignature' ? member : 'value' in member ? member.value : undefined;
  const isPrivate = name.startsWith('#') || ('accessibility' in member && member.accessibility === 'private');
  const declared = {
    name,
    key: member.key,
    span: member,
    value,
    annotation: annotationOf(member),
    isMember: true,
    isPrivate,
  };
  const position = defineValue(extractor, scope, declared);
  extractor.decorators(member, new Scope(scope, position));
  if ('kind' in member && (member.kind === 'get' || member.kind === 'set')) asProperty(extractor, position);
  if (name === 'constructor' && isFunction(value)) declareParameterProperties(extractor, value.params, scope);
}

function asProperty({ facts }: Extractor, position: number): void {
  facts.later(() => {
    const symbol = facts.symbol(position);
    symbol.kind = 'property';
    symbol.value ??= symbol.returns;
  });
}

function declareParameterProperties({ facts, values }: Extractor, parameters: Node[], scope: Scope): void {
  for (const parameter of parameters) {
    if (parameter.type !== 'TSParameterProperty') continue;
    const id = parameter.parameter.type === 'AssignmentPattern' ? parameter.parameter.left : parameter.parameter;
    if (id.type === 'Identifier')
      facts.fieldsOf(scope.owner).declare(id.name, () => values.ofType(annotationOf(id), scope));
  }
}

/** An object's functions are its methods; its data stays part of the variable. */
function visitObject(extractor: Extractor, node: NodeOf<'ObjectExpression'>, scope: Scope): void {
  scope.declare('this', symbolChain(scope.owner));
  for (const property of node.properties) {
    if (property.type === 'Property' && isFunction(property.value)) {
      visitMember(extractor, property, scope);
      continue;
    }
    extractor.visit(property, scope);
    const name = property.type === 'Property' && keyName(property.key, property.computed);
    if (name) extractor.facts.fieldsOf(scope.owner).declare(name, () => extractor.values.of(property.value, scope));
  }
}

/** Handles `app.use = function …` and `Type.prototype.run = function …`; false for any other assignment. */
export function assignedMethod(
  extractor: Extractor,
  node: NodeOf<'AssignmentExpression'>,
  statement: Node,
  scope: Scope,
): boolean {
  const [, ownerName, name] = /^([^.]+)\.(?:prototype\.)?([^.]+)$/.exec(dottedName(node.left) ?? '') ?? [];
  if (name === undefined || !isFunction(node.right)) return false;
  const owner = extractor.facts.outline.symbols.findIndex((symbol) => symbol.name === ownerName);
  if (owner === -1) return false;
  const inner = new Scope(scope, owner);
  inner.declare('this', symbolChain(owner));
  defineValue(extractor, inner, { name, key: node.left, span: statement, value: node.right, isMember: true });
  return true;
}

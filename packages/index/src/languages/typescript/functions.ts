import { type Chain, symbolChain, UNKNOWN } from '../chain.js';
import { type LazyChain, Scope } from '../toolkit/scope.js';
import type { Node, NodeOf } from './ast.js';
import type { Extractor } from './extractor.js';
import { bindPattern } from './patterns.js';

/** A function, a method or the type of one. */
type Signature = Node & {
  params: Node[];
  returnType?: NodeOf<'TSTypeAnnotation'> | null;
  typeParameters?: Node | null;
  body?: Node | null;
};

interface Role {
  /** The function's own symbol. */
  position?: number;
  /** True for a method, whose `this` is its owner. */
  keepsThis?: boolean;
  /** What its parameters receive. */
  argument?: LazyChain;
}

export function isSignature(node: Node | null | undefined): node is Signature {
  return !!node && 'params' in node;
}

export function visitFunction(extractor: Extractor, node: Signature, outer: Scope, role: Role = {}): void {
  const { position, keepsThis = false, argument = () => UNKNOWN } = role;
  const { values } = extractor;
  const scope = new Scope(outer, outer.owner, true);
  bindTypeParameters(extractor, node.typeParameters, scope);
  for (const parameter of node.params) bindPattern(extractor, parameter, scope, argument);
  if (node.type !== 'ArrowFunctionExpression' && !keepsThis) scope.declare('this', UNKNOWN);
  if (node.type === 'FunctionExpression' && node.id) {
    scope.declare(node.id.name, position === undefined ? UNKNOWN : symbolChain(position));
  }
  const returned = node.returnType?.typeAnnotation;
  if (returned) extractor.visit(returned, scope);
  if (position !== undefined) {
    extractor.returns(position, () =>
      returned ? values.ofType(returned, scope) : inferredReturn(extractor, node, scope),
    );
  }
  if (!node.body) return;
  if (returned) extractor.surface.hide(node.body);
  extractor.functionBody(node.body, scope);
}

/** Only for a function that is a single expression or a single `return`. */
function inferredReturn({ values }: Extractor, { body }: Signature, scope: Scope): Chain | undefined {
  if (body?.type !== 'BlockStatement') return body ? values.of(body, scope) : undefined;
  const [only] = body.body;
  return only?.type === 'ReturnStatement' && only.argument ? values.of(only.argument, scope) : undefined;
}

export function bindTypeParameters(extractor: Extractor, declaration: Node | null | undefined, scope: Scope): void {
  if (declaration?.type !== 'TSTypeParameterDeclaration') return;
  for (const parameter of declaration.params) scope.declare(parameter.name.name, UNKNOWN);
  extractor.visit(declaration, scope);
}

import { CALL, type Chain, follow, FOREIGN, instanceOf, memberUse, SUPER, unify, UNKNOWN } from '../chain.js';
import type { FactsBuilder } from '../toolkit/facts-builder.js';
import type { Scope } from '../toolkit/scope.js';
import { isRequire, keyName, type Node, stringValue } from './ast.js';

/** Generic types whose members are those of their first argument. `await` is transparent to match. */
const WRAPPER_TYPES = new Set(['Promise', 'Awaited', 'Readonly', 'Partial', 'Required', 'NonNullable', 'Pick', 'Omit']);

const PLATFORM_CLASSES = new Set(
  `Array ArrayBuffer Blob Buffer Date Error FormData Headers Map ReadableStream ReadonlyArray ReadonlyMap ReadonlySet
  RegExp Request Response Set TextDecoder TextEncoder URL URLSearchParams Uint8Array WeakMap WeakSet`.split(/\s+/),
);

const EMPTY_TYPES = new Set(['TSNullKeyword', 'TSUndefinedKeyword', 'TSVoidKeyword']);

/** Works out what expressions and types stand for. */
export class Values {
  readonly #facts: FactsBuilder;

  constructor(facts: FactsBuilder) {
    this.#facts = facts;
  }

  /** What a name or member access refers to, keeping the member's name even when the receiver is unknown. */
  use(node: Node, scope: Scope): Chain {
    const access = memberAccess(node);
    return access ? memberUse(this.of(access.receiver, scope), access.name) : this.of(node, scope);
  }

  of(node: Node, scope: Scope): Chain {
    const access = memberAccess(node);
    if (access) return follow(this.of(access.receiver, scope), access.name);
    switch (node.type) {
      case 'Identifier':
      case 'JSXIdentifier':
        return scope.lookup(node.name) ?? (PLATFORM_CLASSES.has(node.name) ? FOREIGN : node.name);
      case 'ThisExpression':
        return scope.lookup('this') ?? UNKNOWN;
      case 'Super':
        return follow(scope.lookup('this') ?? UNKNOWN, SUPER);
      case 'CallExpression':
        return isRequire(node) ? this.module(node.arguments[0]) : follow(this.of(node.callee, scope), CALL);
      case 'ImportExpression':
        return this.module(node.source);
      case 'NewExpression':
        return instanceOf(this.of(node.callee, scope));
      case 'AwaitExpression':
        return this.of(node.argument, scope);
      case 'ChainExpression':
      case 'TSNonNullExpression':
      case 'TSSatisfiesExpression':
      case 'TSInstantiationExpression':
        return this.of(node.expression, scope);
      case 'TSAsExpression':
      case 'TSTypeAssertion': {
        const asserted = this.ofType(node.typeAnnotation, scope);
        return asserted === UNKNOWN ? this.of(node.expression, scope) : asserted;
      }
      case 'AssignmentExpression':
        return this.of(node.right, scope);
      case 'Literal':
        return node.value === null ? UNKNOWN : FOREIGN;
      case 'ArrayExpression':
      case 'TemplateLiteral':
        return FOREIGN;
      default:
        return UNKNOWN;
    }
  }

  /** What a value of the type `node` is. */
  ofType(node: Node | undefined, scope: Scope): Chain {
    switch (node?.type) {
      case 'TSTypeReference': {
        const { typeName, typeArguments } = node;
        if (typeName.type === 'Identifier' && scope.lookup(typeName.name) === undefined) {
          if (WRAPPER_TYPES.has(typeName.name)) return this.ofType(typeArguments?.params[0], scope);
          return PLATFORM_CLASSES.has(typeName.name) ? FOREIGN : UNKNOWN;
        }
        return instanceOf(this.of(typeName, scope));
      }
      case 'TSUnionType':
        return unify(node.types.filter(({ type }) => !EMPTY_TYPES.has(type)).map((type) => this.ofType(type, scope)));
      case 'TSThisType':
        return scope.lookup('this') ?? UNKNOWN;
      case 'TSArrayType':
      case 'TSTupleType':
      case 'TSStringKeyword':
      case 'TSNumberKeyword':
      case 'TSBooleanKeyword':
      case 'TSLiteralType':
        return FOREIGN;
      default:
        return UNKNOWN;
    }
  }

  /** Records the import of the module that `source` names. */
  module(source: Node | undefined): Chain {
    const specifier = stringValue(source);
    const chain = this.#facts.import(specifier ?? '', source?.start ?? 0);
    return specifier ? chain : UNKNOWN;
  }
}

export function memberAccess(node: Node): { receiver: Node; name: string; nameStart: number } | undefined {
  if (node.type === 'TSQualifiedName')
    return { receiver: node.left, name: node.right.name, nameStart: node.right.start };
  if (node.type !== 'MemberExpression' && node.type !== 'JSXMemberExpression') return undefined;
  const name = keyName(node.property, 'computed' in node && node.computed);
  return name === undefined ? undefined : { receiver: node.object, name, nameStart: node.property.start };
}

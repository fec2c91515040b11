import { CALL, type Chain, follow, FOREIGN, instanceOf, memberUse, SUPER, unify, UNKNOWN } from '../chain.js';
import type { FactsBuilder } from '../toolkit/facts-builder.js';
import { Scope } from '../toolkit/scope.js';
import { isRequire, keyName, type Node, stringValue } from './ast.js';

/** Generic types whose members are those of their first argument. `await` is transparent to match. */
const WRAPPER_TYPES = new Set(['Promise', 'Awaited', 'Readonly', 'Partial', 'Required', 'NonNullable', 'Pick', 'Omit']);

/** Globals whose members and instances are never the repository's. `Error` is absent, as code narrows it to its own. */
const PLATFORM = new Set(
  `Array ArrayBuffer Blob Buffer Date FormData Headers Map ReadableStream ReadonlyArray ReadonlyMap ReadonlySet
  RegExp Request Response Set TextDecoder TextEncoder URL URLSearchParams Uint8Array WeakMap WeakSet
  Intl JSON Math Number Reflect String Symbol console crypto document performance process`.split(/\s+/),
);

const MAX_ASSIGNMENTS = 8;

const EMPTY_TYPES = new Set(['TSNullKeyword', 'TSUndefinedKeyword', 'TSVoidKeyword']);

/** Works out what expressions and types stand for. */
export class Values {
  /** What `exports.name` means inside a CommonJS module. */
  readonly exported = new Scope();
  readonly #facts: FactsBuilder;
  readonly #assigned = new Map<string, [value: Node, scope: Scope][]>();

  constructor(facts: FactsBuilder) {
    this.#facts = facts;
  }

  assign(name: string, value: Node, scope: Scope): void {
    const assigned = this.#assigned.get(name) ?? [];
    assigned.push([value, scope]);
    this.#assigned.set(name, assigned);
  }

  /** What a `let` or `var` holds: known only when every assignment to that name in the file agrees. */
  ofVariable(name: string, initial: Node | null, scope: Scope): Chain {
    const assigned = this.#assigned.get(name) ?? [];
    // Without a first value it may be a loop's variable, or be filled by destructuring.
    if (!initial || assigned.length > MAX_ASSIGNMENTS) return UNKNOWN;
    return unify([this.of(initial, scope), ...assigned.map(([value, where]) => this.of(value, where))]);
  }

  /** What a name or member access refers to, keeping the member's name even when the receiver is unknown. */
  use(node: Node, scope: Scope): Chain {
    return this.#member(node, scope, memberUse) ?? this.of(node, scope);
  }

  #member(node: Node, scope: Scope, step: typeof follow): Chain | undefined {
    const access = memberAccess(node);
    if (!access) return undefined;
    const receiver = this.of(access.receiver, scope);
    const isGlobal = access.receiver.type === 'Identifier' && receiver === access.receiver.name;
    if (isGlobal && receiver === 'module' && access.name === 'exports') return 'exports';
    if (receiver === 'exports') return this.exported.lookup(access.name) ?? step(UNKNOWN, access.name);
    // A script of the repository may define a global, or hang something on `window`.
    return step(isGlobal ? UNKNOWN : receiver, access.name);
  }

  of(node: Node, scope: Scope): Chain {
    const member = this.#member(node, scope, follow);
    if (member !== undefined) return member;
    switch (node.type) {
      case 'TSImportType': {
        const module = this.#facts.import(node.source.value, node.start, 'type');
        return node.qualifier?.type === 'Identifier' ? follow(module, node.qualifier.name) : UNKNOWN;
      }
      case 'Identifier':
      case 'JSXIdentifier':
        return scope.lookup(node.name) ?? (PLATFORM.has(node.name) ? FOREIGN : node.name);
      case 'ThisExpression':
        return scope.lookup('this') ?? UNKNOWN;
      case 'Super':
        return follow(scope.lookup('this') ?? UNKNOWN, SUPER);
      case 'CallExpression':
        return isRequire(node) ? this.module(node.arguments[0]) : follow(this.of(node.callee, scope), CALL);
      case 'ImportExpression':
        return this.module(node.source, scope);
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
          return PLATFORM.has(typeName.name) ? FOREIGN : UNKNOWN;
        }
        return instanceOf(this.of(typeName, scope));
      }
      case 'TSUnionType':
        return unify(node.types.filter(({ type }) => !EMPTY_TYPES.has(type)).map((type) => this.ofType(type, scope)));
      case 'TSImportType':
        return instanceOf(this.of(node, scope));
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
  module(source: Node | undefined, scope?: Scope): Chain {
    const specifier = source?.type === 'Identifier' ? scope?.textOf(source.name) : stringValue(source);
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

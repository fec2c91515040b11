import { type Chain, COMPUTED, follow, symbolChain, unify, UNKNOWN } from '../chain.js';
import { type UseKind, WHOLE_MODULE } from '../facts.js';
import type { FactsBuilder } from '../toolkit/facts-builder.js';
import { type LazyChain, Scope } from '../toolkit/scope.js';
import { forEachChild, keyName, type Node, type NodeOf, unwrap } from './ast.js';
import { visitCall } from './calls.js';
import { assignedMethod, defineValue } from './declarations.js';
import { visitFunction } from './functions.js';
import { commonJsExport, exportAll, exportDefault, exportNamed, exportValue, importDeclaration } from './modules.js';
import { bindPattern } from './patterns.js';
import { JSX_RUNTIME } from './specifiers.js';
import { Surface } from './surface.js';
import { visitTypeDeclaration } from './type-declarations.js';
import { memberAccess, Values } from './values.js';
import { visitVariables } from './variables.js';

/** Children that spell a name without using it. */
const NAMING_KEYS = new Set(['key', 'label', 'name', 'parameterName', 'qualifier', 'meta', 'property', 'parameters']);

/** `f.call(…)` and `f.apply(…)` call `f`. */
const CALLS_RECEIVER = new Set(['call', 'apply']);

/** Walks one program and reports its definitions, imports and uses. */
export class Extractor {
  readonly facts: FactsBuilder;
  readonly values: Values;
  readonly surface = new Surface();
  /** The names that stand for a whole module. */
  readonly moduleNames = new Set<string>();
  /** Where `var` binds: the nearest function, else the module. */
  hoistingScope = new Scope();
  #thisClass = -1;
  readonly #returns = new Map<number, LazyChain[]>();

  constructor(facts: FactsBuilder) {
    this.facts = facts;
    this.values = new Values(facts);
  }

  program(node: NodeOf<'Program'>): void {
    this.#children(node, this.hoistingScope);
  }

  functionBody(body: Node, scope: Scope): void {
    const [outerScope, outerClass] = [this.hoistingScope, this.#thisClass];
    const method = this.facts.outline.symbols[scope.owner];
    this.hoistingScope = scope;
    if (method?.kind === 'constructor') this.#thisClass = method.parent ?? -1;
    if (body.type === 'BlockStatement') this.#children(body, scope);
    else this.visit(body, scope);
    this.hoistingScope = outerScope;
    this.#thisClass = outerClass;
  }

  /** What one signature of a function returns. The function's result is known when all its overloads agree. */
  returns(position: number, value: LazyChain): void {
    const overloads = this.#returns.get(position) ?? [];
    this.#returns.set(position, overloads);
    if (overloads.push(value) > 1) return;
    this.facts.describe(position, 'returns', () => unify(overloads.flatMap((overload) => overload() ?? [])));
  }

  decorators(node: Node, scope: Scope): void {
    for (const { expression } of (node as { decorators?: NodeOf<'Decorator'>[] }).decorators ?? []) {
      if (expression.type === 'CallExpression') this.visit(expression, scope);
      else this.use(expression, scope, 'call');
    }
  }

  /** `statement` is `node` with its `export`, if it has one. */
  declaration(node: Node, scope: Scope, statement: Node): void {
    switch (node.type) {
      case 'VariableDeclaration':
        return visitVariables(this, node, scope, statement);
      case 'FunctionDeclaration':
      case 'TSDeclareFunction':
      case 'ClassDeclaration': {
        const name = node.id?.name ?? 'default';
        const declared = { name, key: node.id ?? node, span: statement, value: node, isPrivate: statement === node };
        return scope.declare(name, symbolChain(defineValue(this, scope, declared)));
      }
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
      case 'TSEnumDeclaration':
      case 'TSModuleDeclaration':
        return visitTypeDeclaration(this, node as Parameters<typeof visitTypeDeclaration>[1], scope, statement);
      default:
        return this.visit(node, scope);
    }
  }

  visit(node: Node, scope: Scope): void {
    switch (node.type) {
      case 'Identifier':
        // Whoever is handed a module may take any of its members.
        if (this.moduleNames.has(node.name)) this.#useAnyMember(node, node.start, scope, 'read');
        return this.use(node, scope, 'read');
      case 'MemberExpression':
        return this.use(node, scope, 'read');
      case 'Literal':
        return;
      case 'CallExpression':
      case 'NewExpression':
        return visitCall(this, node, scope);
      case 'TaggedTemplateExpression':
        this.use(node.tag, scope, 'call');
        return this.visit(node.quasi, scope);
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
      case 'TSEmptyBodyFunctionExpression':
      case 'TSFunctionType':
      case 'TSConstructorType':
      case 'TSMethodSignature':
      case 'TSCallSignatureDeclaration':
      case 'TSConstructSignatureDeclaration':
        return visitFunction(this, node, scope);
      case 'BlockStatement':
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
      case 'SwitchStatement':
      case 'StaticBlock':
        return this.#children(node, new Scope(scope, scope.owner, true));
      case 'CatchClause': {
        const inner = new Scope(scope, scope.owner, true);
        if (node.param) bindPattern(this, node.param, inner, () => UNKNOWN);
        return this.visit(node.body, inner);
      }
      case 'ExpressionStatement':
        if (node.expression.type === 'AssignmentExpression') return this.#assignment(node.expression, node, scope);
        return this.visit(node.expression, scope);
      case 'AssignmentExpression':
        return this.#assignment(node, undefined, scope);
      case 'ClassExpression':
        defineValue(this, new Scope(scope, scope.owner, true), {
          name: node.id?.name ?? 'class',
          key: node,
          span: node,
          value: node,
        });
        return;
      case 'VariableDeclaration':
      case 'FunctionDeclaration':
      case 'TSDeclareFunction':
      case 'ClassDeclaration':
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
      case 'TSEnumDeclaration':
      case 'TSModuleDeclaration':
        return this.declaration(node, scope, node);
      case 'TSTypeReference':
      case 'TSTypeQuery':
        this.use(node.type === 'TSTypeQuery' ? node.exprName : node.typeName, scope, 'type');
        return node.typeArguments ? this.visit(node.typeArguments, scope) : undefined;
      case 'JSXOpeningElement':
        if (node.name.type !== 'JSXIdentifier' || /^[^a-z]/.test(node.name.name)) this.use(node.name, scope, 'call');
        return this.#children(node, scope);
      case 'JSXElement':
      case 'JSXFragment':
        this.facts.import(JSX_RUNTIME, node.start);
        return this.#children(node, scope);
      default:
        return this.#moduleSyntax(node, scope);
    }
  }

  #moduleSyntax(node: Node, scope: Scope): void {
    switch (node.type) {
      case 'ImportDeclaration':
        return importDeclaration(this, node, scope);
      case 'ExportNamedDeclaration':
        return exportNamed(this, node, scope);
      case 'ExportAllDeclaration':
        return exportAll(this, node);
      case 'ExportDefaultDeclaration':
        return exportDefault(this, node, scope);
      case 'TSExportAssignment':
        return exportValue(this, WHOLE_MODULE, node.expression, node, scope);
      case 'TSImportEqualsDeclaration': {
        const source = node.moduleReference;
        const isModule = source.type === 'TSExternalModuleReference';
        return scope.declare(
          node.id.name,
          isModule ? this.values.module(source.expression) : () => this.values.of(source, scope),
        );
      }
      case 'ImportExpression':
        this.values.module(node.source, scope);
        break;
      case 'TSImportType':
        this.facts.import(node.source.value, node.start, 'type');
        if (node.qualifier) this.facts.use(scope, node.qualifier.start, 'type', () => this.values.of(node, scope));
    }
    this.#children(node, scope);
  }

  #children(node: Node, scope: Scope): void {
    const isComputed = 'computed' in node && node.computed;
    forEachChild(node, (child, key) => {
      if (isComputed || !NAMING_KEYS.has(key)) this.visit(child, scope);
    });
  }

  use(target: Node, scope: Scope, kind: UseKind): void {
    const node = unwrap(target);
    const access = memberAccess(node);
    if (access) {
      this.facts.use(scope, access.nameStart, kind, () => this.values.use(node, scope));
      const isPassedOn = kind === 'type' || (kind === 'call' && CALLS_RECEIVER.has(access.name));
      this.use(access.receiver, scope, isPassedOn ? kind : 'read');
    } else if (node.type === 'Identifier' || node.type === 'JSXIdentifier') {
      this.facts.use(scope, node.start, kind, () => this.#named(node.name, scope, kind));
    } else if (node.type === 'Super') {
      if (kind === 'call') this.facts.use(scope, node.start, kind, () => `${this.values.of(node, scope)}.constructor`);
    } else if (node.type === 'MemberExpression') {
      this.#useAnyMember(node.object, node.property.start, scope, kind);
      this.#children(node, scope);
    } else {
      this.visit(node, scope);
    }
    if (target !== node && 'typeAnnotation' in target && target.typeAnnotation)
      this.visit(target.typeAnnotation, scope);
  }

  #useAnyMember(receiver: Node, offset: number, scope: Scope, kind: UseKind): void {
    this.facts.use(scope, offset, kind, () => follow(this.values.of(receiver, scope), COMPUTED));
  }

  /** Of names that the file does not bind, only calls are worth keeping: a script may define them. */
  #named(name: string, scope: Scope, kind: UseKind): Chain | undefined {
    return scope.lookup(name) ?? (kind === 'call' ? name : undefined);
  }

  #assignment(node: NodeOf<'AssignmentExpression'>, statement: Node | undefined, scope: Scope): void {
    const isTopLevel = statement && !scope.isLocal && scope.owner === -1;
    if (isTopLevel && (commonJsExport(this, node, statement, scope) || assignedMethod(this, node, statement, scope)))
      return;
    const { left, right } = node;
    if (left.type === 'Identifier') this.values.assign(left.name, right, scope);
    if (this.#thisClass !== -1 && left.type === 'MemberExpression' && left.object.type === 'ThisExpression') {
      const name = keyName(left.property, left.computed);
      if (name) this.facts.fieldsOf(this.#thisClass).assign(name, () => this.values.of(right, scope));
    }
    this.#children(node, scope);
  }
}

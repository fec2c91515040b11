import { follow, symbolChain } from '../chain.js';
import { WHOLE_MODULE } from '../facts.js';
import type { LazyChain, Scope } from '../toolkit/scope.js';
import { dottedName, isFunction, isRequire, keyName, type Node, type NodeOf, unwrap } from './ast.js';
import { defineValue } from './declarations.js';
import type { Extractor } from './extractor.js';

export function importDeclaration(
  { facts, moduleNames }: Extractor,
  node: NodeOf<'ImportDeclaration'>,
  scope: Scope,
): void {
  const module = facts.import(node.source.value, node.start, node.importKind === 'type' ? 'type' : 'value');
  // Says that the module is loaded for its effects, and is handed to no one.
  if (node.specifiers.length === 0) facts.use(scope, node.start, 'import', () => module);
  for (const specifier of node.specifiers) {
    if (specifier.type === 'ImportNamespaceSpecifier') {
      scope.declare(specifier.local.name, module);
      moduleNames.add(specifier.local.name);
      continue;
    }
    const value = follow(module, (specifier.type === 'ImportSpecifier' && keyName(specifier.imported)) || 'default');
    scope.declare(specifier.local.name, value);
    facts.use(scope, specifier.start, 'import', () => value);
  }
}

export function exportNamed(extractor: Extractor, node: NodeOf<'ExportNamedDeclaration'>, scope: Scope): void {
  const { facts } = extractor;
  if (node.declaration) {
    const first = facts.outline.symbols.length;
    extractor.declaration(node.declaration, scope, node);
    // A namespace's exports are its members, not the module's.
    if (scope.owner !== -1) return;
    for (const symbol of facts.outline.symbols.slice(first)) {
      if (symbol.parent === undefined) facts.export(symbol.name, () => scope.lookup(symbol.name));
    }
    return;
  }
  const module =
    node.source && facts.import(node.source.value, node.start, node.exportKind === 'type' ? 'type' : 'value');
  for (const { local, exported, start } of node.specifiers) {
    const name = keyName(local) ?? '';
    const value = () => (module ? follow(module, name) : scope.lookup(name));
    facts.export(keyName(exported) ?? '', value);
    facts.use(scope, start, 'import', value);
  }
}

export function exportAll({ facts }: Extractor, node: NodeOf<'ExportAllDeclaration'>): void {
  const module = facts.import(node.source.value, node.start, node.exportKind === 'type' ? 'type' : 'value');
  if (node.exported) facts.export(keyName(node.exported) ?? '', () => module);
  else facts.outline.reexports.push(module);
}

export function exportDefault(extractor: Extractor, node: NodeOf<'ExportDefaultDeclaration'>, scope: Scope): void {
  const { declaration } = node;
  const { id } = declaration as { id?: NodeOf<'Identifier'> | null };
  if (id && declaration.type !== 'FunctionExpression' && declaration.type !== 'ClassExpression') {
    extractor.declaration(declaration, scope, node);
    extractor.facts.export('default', () => scope.lookup(id.name));
  } else {
    exportValue(extractor, 'default', declaration, node, scope);
  }
}

/** Exports an expression, as a symbol of its own unless it only names another. */
export function exportValue(extractor: Extractor, name: string, value: Node, statement: Node, scope: Scope): void {
  const { facts, values } = extractor;
  const inner = unwrap(value);
  const publish = (chain: LazyChain) => {
    facts.export(name, chain);
    values.exported.declare(name, chain);
  };
  if (dottedName(inner) !== undefined || isRequire(inner)) {
    if (name === WHOLE_MODULE && isRequire(inner)) facts.outline.reexports.push(values.module(inner.arguments[0]));
    publish(() => values.of(inner, scope));
    extractor.use(value, scope, 'import');
  } else if (name === WHOLE_MODULE && inner.type === 'ObjectExpression') {
    for (const property of inner.properties) {
      const key = property.type === 'Property' && keyName(property.key, property.computed);
      if (key) exportValue(extractor, key, property.value, property, scope);
      else extractor.visit(property, scope);
      if (property.type === 'SpreadElement' && isRequire(property.argument)) {
        facts.outline.reexports.push(values.module(property.argument.arguments[0]));
      }
    }
  } else {
    const ownName = name || ((isFunction(inner) || inner.type === 'ClassExpression') && inner.id?.name) || 'default';
    const position = defineValue(extractor, scope, { name: ownName, key: statement, span: statement, value });
    publish(() => symbolChain(position));
  }
}

/** Handles `module.exports = …` and `exports.name = …`; false for any other assignment. */
export function commonJsExport(
  extractor: Extractor,
  node: NodeOf<'AssignmentExpression'>,
  statement: Node,
  scope: Scope,
): boolean {
  const match = /^(?:module\.exports|exports)(?:\.([^.]+))?$/.exec(dottedName(node.left) ?? '');
  if (!match) return false;
  if (node.right.type === 'AssignmentExpression' && commonJsExport(extractor, node.right, statement, scope))
    return true;
  exportValue(extractor, match[1] ?? WHOLE_MODULE, node.right, statement, scope);
  return true;
}

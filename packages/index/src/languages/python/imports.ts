import { follow } from '../chain.js';
import type { Scope } from '../toolkit/scope.js';
import { child, type SyntaxNode } from '../toolkit/syntax-tree.js';
import type { Extractor } from './extractor.js';

/** Records `module` and the packages above it, which Python loads first. */
export function importModule({ facts }: Extractor, module: string, offset: number) {
  for (const { index } of module.matchAll(/(?<=\w)\./g)) facts.import(module.slice(0, index), offset, 'optional');
  return facts.import(module, offset);
}

export function visitImport(extractor: Extractor, node: SyntaxNode, scope: Scope): void {
  const { facts, values } = extractor;
  const from = values.text(child(node, 'module_name'));
  const module = from === '' ? undefined : importModule(extractor, from, node.start);
  for (const item of node.children) {
    if (item.type === 'wildcard_import' && module) {
      facts.outline.opens.push(module);
      facts.outline.reexports.push(module);
    }
    if (item.field !== 'name') continue;
    const name = values.text(child(item, 'name') ?? item);
    const alias = values.text(child(item, 'alias'));
    if (module) {
      // The name may be a submodule, which this statement then loads.
      facts.import(from.endsWith('.') ? from + name : `${from}.${name}`, item.start, 'optional');
      extractor.declare(scope, alias || name, follow(module, name));
      facts.use(scope, item.start, 'import', () => follow(module, name));
    } else {
      const whole = importModule(extractor, name, item.start);
      const [top = name] = name.split('.');
      scope.declare(alias || top, alias ? whole : facts.import(top, item.start));
    }
  }
}

import { type Chain, collectionOf, follow, FOREIGN, INSTANCE, unify, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import { AS_TYPE, type Extractor, type Rule } from '../toolkit/extractor.js';
import { select, words } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { resolve } from './names.js';

const SCALARS = new Set(words('bool false float int never null string true void'));
const DOC_COLLECTION = /^(?:(?:array|list|iterable)<(?:\w+, ?)?([\w\\]+)>|([\w\\]+)\[\])$/;
const MAX_DOC_LENGTH = 4000;

export const named: Rule = (x, node, block, use) =>
  follow(resolve(x, 'types', x.text(node), node.start, block, use), INSTANCE);

export const primitive: Rule = (x, node) => (SCALARS.has(x.text(node)) ? FOREIGN : UNKNOWN);

export const union: Rule = (x, node, block) => objectAmong(select(node, '*').map((part) => x.type(part, block)));

/** Only objects have members, so `Foo|null` and `Foo|string` are as good as `Foo`. */
function objectAmong(values: Chain[]): Chain {
  return unify(values.filter((value) => value !== FOREIGN));
}

/** The type that the doc comment before `node` gives with `tag`, and for a parameter its `variable`. */
export function documented(x: Extractor, node: SyntaxNode, block: Block, tag: string, variable?: string): Chain {
  const start = Math.max(0, node.start - MAX_DOC_LENGTH);
  const before = x.text({ ...node, start, end: node.start }).trimEnd();
  const opening = before.lastIndexOf('/*');
  if (!before.endsWith('*/') || !before.startsWith('/**', opening)) return UNKNOWN;
  const tags = before.slice(opening).matchAll(/@(\w+) +((?:, |[^\s*])+)(?: +(\$\w+))?/g);
  const found = [...tags].find(([, name, , subject]) => name === tag && (!variable || subject === variable));
  if (!found) return UNKNOWN;

  const valueOf = (written: string): Chain => {
    const [, item = written, element] = DOC_COLLECTION.exec(written) ?? [];
    if (element ?? item !== written) return collectionOf(valueOf(element ?? item), 'sequence');
    if (SCALARS.has(written)) return FOREIGN;
    const name = written === '$this' ? 'static' : written.replace(/^\?/, '');
    if (!/^(static|self|[\\A-Z][\w\\]+)$/.test(name)) return UNKNOWN;
    return follow(resolve(x, 'types', name, start + opening + found.index, block, AS_TYPE), INSTANCE);
  };
  return objectAmong((found[2] ?? '').split('|').map(valueOf));
}

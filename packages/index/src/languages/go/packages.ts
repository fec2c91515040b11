import type { Extractor, Rule } from '../toolkit/extractor.js';
import { selectOne } from '../toolkit/select.js';
import { OWN_PACKAGE } from './resolver.js';

export const packageClause: Rule = (x, node) => {
  x.enter(OWN_PACKAGE + x.take(selectOne(node, '*')), node.start);
};

export const importSpec: Rule = (x, node) => {
  const path = x.take(selectOne(node, 'path')).slice(1, -1);
  const alias = x.take(selectOne(node, 'name'));
  const module = x.facts.import(path, node.start);
  if (alias === '.') x.facts.outline.opens.push(module);
  else if (alias !== '_') x.top.bind(alias || conventionalName(path), module);
};

/** A package names itself, but nearly always after its folder. */
function conventionalName(path: string): string {
  const folder = /([^/]*?)([/.]v\d+)?$/.exec(path)?.[1] ?? '';
  return /^v\d+$/.test(folder) ? folder : folder.replaceAll(/^go-|[-.]go$|-/g, '');
}

export function isPrivate(_x: Extractor, _declaration: unknown, name: string): boolean {
  return !/^\p{Lu}/u.test(name);
}

import type { Chain } from '../chain.js';
import type { Extractor, Rule } from '../toolkit/extractor.js';
import { selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';

const PATH = 'identifier|scoped_identifier';
const PACKAGE = /^[a-z]\w*(\.[a-z]\w*)*$/;

function namesIn(x: Extractor, node: SyntaxNode | undefined): string[] {
  return x.take(node).replaceAll(/\s/g, '').split('.');
}

export function enterPackage(x: Extractor, root: SyntaxNode): void {
  const path = selectOne(root, `package_declaration/${PATH}`);
  x.enter(namesIn(x, path).join('.') || '.', path?.start ?? 0);
}

/** A path's package ends before its first capitalised name. */
export const importDeclaration: Rule = (x, node, block) => {
  const names = namesIn(x, selectOne(node, PATH));
  const isWildcard = selectOne(node, 'asterisk') !== undefined;
  const firstType = names.findIndex((name) => /^\p{Lu}/u.test(name));
  const length = firstType > 0 ? firstType : names.length - (isWildcard ? 0 : 1);
  let chain = x.facts.import(names.slice(0, length).join('.') || '.', node.start);
  for (const name of names.slice(length)) chain = x.member(chain, name, node.start, block, { kind: 'import' });
  if (isWildcard) x.facts.outline.opens.push(chain);
  else x.top.bind(names.at(-1) ?? '', chain, false);
};

/** Lets `rule` also read `com.example.Type`, which uses a package without importing it. */
export function qualified(rule: Rule): Rule {
  return (x, node, block, use): Chain | void => {
    const [receiver, last] = [node.children[0], node.children.at(-1)];
    const isPackage = /^\p{Lu}.*\p{Ll}/u.test(x.text(last)) && PACKAGE.test(x.text(receiver));
    if (
      !isPackage ||
      !last ||
      block.lookup(x.text(receiver).split('.')[0] ?? '') ||
      /^(this|super)\b/.test(x.text(receiver))
    ) {
      return rule(x, node, block, use);
    }
    return x.member(x.facts.import(x.take(receiver), node.start), x.take(last), last.start, block, use);
  };
}

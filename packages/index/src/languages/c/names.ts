import { type Chain, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import { AS_TYPE, type Extractor, type Use } from '../toolkit/extractor.js';
import { selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { qualifier } from './preprocessor.js';

/** A name without its qualifiers and template arguments. */
export function bareName(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === 'dependent_name') return bareName(selectOne(node, '*'));
  return /^(qualified_identifier|template_(type|function|method))$/.test(node?.type ?? '')
    ? bareName(selectOne(node, 'name'))
    : node;
}

/** The name that the index knows a function by. */
export function spelling(x: Extractor, name: SyntaxNode | undefined): string {
  if (name?.type === 'destructor_name') return 'destructor';
  if (name?.type === 'operator_cast') return `operator ${x.text(selectOne(name, 'type')).replaceAll(/[\s.]/g, '')}`;
  return x
    .text(name)
    .replaceAll(/\s/g, '')
    .replace(/^operator(?=new|delete)/, (word) => (name?.type === 'operator_name' ? `${word} ` : word));
}

/** Reads the qualifiers of a name: what they stand for and the last one's text, if it has any. */
export function readQualifiers(x: Extractor, node: SyntaxNode | undefined, block: Block): [Chain, string] | undefined {
  let found: [Chain, string] | undefined;
  for (let part = node; part?.type === 'qualified_identifier'; part = selectOne(part, 'name')) {
    const scope = selectOne(part, 'scope');
    const name = bareName(scope);
    const text = name?.type.endsWith('identifier') ? x.take(name) : undefined;
    if (!name) found = [x.facts.import('.', part.start), ''];
    else if (text === undefined) found = [UNKNOWN, ''];
    else
      found = [
        found ? x.member(found[0], text, name.start, block, AS_TYPE) : qualifier(x, text, name.start, block),
        text,
      ];
  }
  return found;
}

/** Reports the use of any name. Without qualifiers, it is a member of `receiver` if there is one. */
export function useName(x: Extractor, node: SyntaxNode | undefined, block: Block, use: Use, receiver?: Chain): Chain {
  const name = bareName(node);
  if (!name) return UNKNOWN;
  const owner = readQualifiers(x, node, block)?.[0] ?? receiver;
  const text = spelling(x, name);
  for (const part of [name, ...name.children]) x.take(part);
  return owner === undefined ? x.name(text, name.start, block, use) : x.member(owner, text, name.start, block, use);
}

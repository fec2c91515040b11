import { type Chain, EACH, follow, ITEM, UNKNOWN } from '../chain.js';
import type { Block } from '../toolkit/block.js';
import type { Extractor, Rule } from '../toolkit/extractor.js';
import { select, selectOne } from '../toolkit/select.js';
import type { SyntaxNode } from '../toolkit/syntax-tree.js';
import { isLowerCase } from './paths.js';

const TRANSPARENT = new Set([
  'mut_pattern',
  'ref_pattern',
  'reference_pattern',
  'captured_pattern',
  'or_pattern',
  'match_pattern',
]);

/** Binds the variables of a pattern to the parts of `value`. */
function bindPattern(x: Extractor, pattern: SyntaxNode | undefined, value: Chain, block: Block): void {
  if (!pattern || pattern.isRead) return;
  if (pattern.type === 'identifier' && isLowerCase(x.text(pattern))) return block.bind(x.take(pattern), value);
  if (!pattern.type.endsWith('_pattern')) return void x.visit(pattern, block);
  x.take(pattern);
  const typeNode = selectOne(pattern, 'type');
  const type = x.visit(typeNode, block);
  for (const [i, part] of select(pattern, '*').entries()) {
    if (part.field === 'condition') {
      x.visit(part, block);
    } else if (part.type === 'field_pattern') {
      const name = selectOne(part, 'name') ?? part;
      const field = x.member(type, x.text(name), name.start, block, { kind: 'read' });
      if (selectOne(part, 'pattern')) bindPattern(x, selectOne(part, 'pattern'), field, block);
      else block.bind(x.text(name), field);
    } else if (typeNode) {
      bindPattern(
        x,
        part,
        /^(Some|Ok)$/.test(x.text(typeNode)) ? follow(value, ITEM) : follow(type, String(i - 1)),
        block,
      );
    } else {
      bindPattern(x, part, TRANSPARENT.has(pattern.type) ? value : UNKNOWN, block);
    }
  }
}

/** `let`, `if let` and parameters. The value is read first, as it may use the variable that it shadows. */
export const binding: Rule = (x, node, block) => {
  const declared = x.type(selectOne(node, 'type'), block);
  const given = x.visit(selectOne(node, 'value'), block);
  x.visit(selectOne(node, 'alternative'), block);
  bindPattern(x, selectOne(node, 'pattern'), declared === UNKNOWN ? given : declared, block);
};

export const forLoop: Rule = (x, node, block) => {
  const inner = block.local();
  bindPattern(x, selectOne(node, 'pattern'), follow(x.visit(selectOne(node, 'value'), block), EACH), inner);
  x.children(node, inner);
};

/** What `if let` binds does not reach the `else`. */
export const conditional: Rule = (x, node, block) => {
  const inner = block.local();
  for (const part of select(node, 'condition|consequence|body')) x.visit(part, inner);
};

export const match: Rule = (x, node, block) => {
  const value = x.visit(selectOne(node, 'value'), block);
  for (const arm of select(node, 'body/match_arm')) {
    const inner = block.local();
    bindPattern(x, selectOne(arm, 'pattern'), value, inner);
    x.children(arm, inner);
  }
};

export const closure: Rule = (x, node, block) => {
  const inner = block.local();
  for (const parameter of select(node, 'parameters/*')) bindPattern(x, parameter, UNKNOWN, inner);
  x.children(node, inner);
};

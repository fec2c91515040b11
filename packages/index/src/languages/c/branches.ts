import { limitNesting } from '../toolkit/namespaces.js';
import { depthOf, type Lexeme } from './lexemes.js';

export const OPENS_BRANCH = /^#if(n?def)?$/;
export const NEXT_BRANCH = /^#el(se|if(n?def)?)$/;

export interface Branches {
  /** The code for the grammar to read, without directives. */
  code: Lexeme[];
  /** Branches that it cannot read together with the others. */
  left: Lexeme[][];
  /** The spans of the conditionals that have several branches, which an include guard does not. */
  choices: [start: number, end: number][];
}

/**
 * No configuration is assumed, so the branches of a conditional are read one after the other.
 * Where they are only parts of a statement, that would make no sense, and the first stands for all.
 */
export function chooseBranches(lexemes: readonly Lexeme[]): Branches {
  const [code, left] = [[] as Lexeme[], [] as Lexeme[][]];
  const choices: Branches['choices'] = [];
  const open: { start: number; starts: number[]; isDisabled: boolean }[] = [];
  for (const lexeme of lexemes) {
    const conditional = open.at(-1);
    if (lexeme.type !== 'directive') {
      code.push(lexeme);
    } else if (OPENS_BRANCH.test(lexeme.text)) {
      limitNesting(open.length);
      open.push({
        start: lexeme.start,
        starts: [code.length],
        isDisabled: lexeme.children.map(({ text }) => text).join(' ') === 'if 0',
      });
    } else if (conditional && (lexeme.text === '#endif' || NEXT_BRANCH.test(lexeme.text))) {
      if (conditional.isDisabled) code.length = conditional.starts[0] as number;
      conditional.isDisabled = false;
      conditional.starts.push(code.length);
      if (lexeme.text !== '#endif') continue;
      open.pop();
      if (conditional.starts.length > 2) choices.push([conditional.start, lexeme.end]);
      const starts = [...new Set(conditional.starts)];
      const branches = starts.length > 2 ? starts.slice(1).map((end, i) => code.slice(starts[i], end)) : [];
      if (branches.every(isWhole) && (branches.length === 0 || code[(starts[0] as number) - 1]?.text !== 'do'))
        continue;
      left.push(...branches.slice(1));
      code.length = starts[1] as number;
    }
  }
  return { code, left, choices };
}

function isWhole(branch: Lexeme[]): boolean {
  const isBalanced = branch.reduce((depth, lexeme) => depth + depthOf(lexeme), 0) === 0;
  return isBalanced && (branch.at(-1)?.text === ',' || branch.some(({ text }) => text === ';' || text === '}'));
}

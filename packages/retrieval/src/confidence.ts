import { namesFile } from './candidates.js';
import { coverage, type Query } from './query.js';
import { rounded, type Scored } from './score.js';

/** Below this confidence, the user must confirm the target. */
export const ASK_BELOW = 0.6;
const MAX_CONFIDENCE = 0.95;
/** A lead of this share of the best score counts in full. */
const CLEAR_LEAD = 0.4;
/** Runners-up in the target's own file speak for that file. */
const NEIGHBOURS = 4;
/** Two targets this close are equally good. */
const TIE = 0.03;
const NAMESAKE_TIE = 0.12;
const GOOD_COVERAGE = 0.55;

export interface Assessment {
  overall: number;
  downgrade_reasons: string[];
}

/** How far the evidence singles out `best`: how much of the task it explains, and how clearly it leads. */
export function assess(query: Query, best: Scored, rivals: readonly Scored[]): Assessment {
  const lead = (rival: Scored | undefined) => 1 - (rival?.score ?? 0) / best.score;
  const covered = coverage(query, best.matched);
  const isNamed = best.namedAs !== undefined || namesFile(query, best.file);
  const explained = Math.min(1, (covered / GOOD_COVERAGE) ** 1.5 + (isNamed ? 0.6 : 0));
  const agreeing = rivals.slice(0, NEIGHBOURS).filter(({ file }) => file === best.file).length / NEIGHBOURS;
  const otherFile = rivals.find(({ file }) => file !== best.file);
  const namesake = rivals.find(({ namedAs }) => namedAs !== undefined && namedAs === best.namedAs);

  const doubts: [factor: number, reason: string][] = [
    [explained, `The target matches ${Math.round(covered * 100)}% of the task's terms, weighted by rarity.`],
    [
      Math.min(1, 0.25 + (0.75 * lead(otherFile)) / CLEAR_LEAD + 0.4 * agreeing),
      `${otherFile?.file} also matches the task.`,
    ],
    [rivals[0] !== otherFile && lead(rivals[0]) < TIE ? 0.8 : 1, `Another symbol in ${best.file} matches as well.`],
    [lead(namesake) < NAMESAKE_TIE ? 0.5 : 1, `Several symbols are named ${best.namedAs}.`],
    [!isNamed && (query.isVague || best.matched.length < 2) ? 0.5 : 1, 'The task says too little about this code.'],
    [!isNamed && query.unknownName !== undefined ? 0.6 : 1, `The repository has no ${query.unknownName}.`],
    [isNamed ? 1 : 0.9, 'The task does not name the target or its file.'],
  ];
  return {
    overall: rounded(doubts.reduce((product, [factor]) => product * factor, MAX_CONFIDENCE)),
    downgrade_reasons: doubts
      .filter(([factor]) => factor < 1)
      .toSorted(([a], [b]) => a - b)
      .map(([, reason]) => reason),
  };
}

import { compareText } from '@tg/core';
import { type CodeIndex, nameTermsOf, partsOf, wholeTerm, wordsOf } from '@tg/index';
import { type Candidate, namesFile } from './candidates.js';
import { coverage, type Query, splitTerms } from './query.js';
import { WEIGHTS } from './weights.js';

/** One reason for a rank, and what it added to the score or took from it. */
export interface Signal {
  reason: string;
  amount: number;
}

export interface Scored extends Candidate {
  /** BM25 as a share of the best candidate's. */
  lexical: number;
  signals: Signal[];
  score: number;
}

const FOLDER_ENTRY = /\/(index|__init__|mod)\.\w+$/;

/** Ranks candidates by their text and their place in the repository, best first. */
export function scoreCandidates(
  index: CodeIndex,
  query: Query,
  candidates: readonly Candidate[],
  fileNameWeight: number,
): Scored[] {
  const best = Math.max(Number.MIN_VALUE, ...candidates.map(({ bm25 }) => bm25));
  const byFile = new Map<string, Candidate[]>();
  for (const candidate of candidates) byFile.set(candidate.file, [...(byFile.get(candidate.file) ?? []), candidate]);
  return [...byFile]
    .flatMap(([file, passages]) => {
      const shared = fileSignals(query, file, passages, best, fileNameWeight);
      return passages.map((passage) => {
        const lexical = passage.bm25 / best;
        const signals = [...symbolSignals(query, passage), ...shared].filter(({ amount }) => amount > 0);
        const score = signals.reduce((sum, { amount }) => sum + amount, lexical);
        const scored = { ...passage, lexical, signals, score };
        const isLoose = passage.symbol === -1 && index.languages.forPath(file) !== undefined;
        return isLoose ? discount(scored, WEIGHTS.outsideSymbols, 'outside any symbol') : scored;
      });
    })
    .toSorted(byScore);
}

export function byScore(a: Scored, b: Scored): number {
  return b.score - a.score || compareText(a.file, b.file) || a.startLine - b.startLine;
}

export function discount(hit: Scored, factor: number, reason: string): Scored {
  const score = hit.score * factor;
  return { ...hit, score, signals: [...hit.signals, { reason, amount: score - hit.score }] };
}

export function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function symbolSignals(query: Query, { namedAs, nameTerms }: Candidate): Signal[] {
  return [
    { reason: `defines ${namedAs}`, amount: namedAs === undefined ? 0 : WEIGHTS.definesName },
    { reason: 'symbol name matches', amount: WEIGHTS.symbolName * coverage(query, nameTerms) },
  ];
}

function fileSignals(
  query: Query,
  file: string,
  passages: Candidate[],
  best: number,
  fileNameWeight: number,
): Signal[] {
  const stem = file
    .replace(FOLDER_ENTRY, '')
    .replace(/^.*\//, '')
    .replace(/\.\w+$/, '');
  const parts = wordsOf(stem).flatMap(partsOf);
  const pathTerms = splitTerms(nameTermsOf(file));
  const others = passages.toSorted((a, b) => b.bm25 - a.bm25).slice(1, 5);
  const terms = [...query.terms.keys()];
  const nameShare = terms.includes(wholeTerm(stem.replaceAll('-', '')))
    ? 1
    : share(parts, (part) => terms.some((term) => isAkin(term, part)));
  return [
    { reason: 'the query names this file', amount: namesFile(query, file) ? WEIGHTS.namedFile : 0 },
    { reason: 'file name matches', amount: fileNameWeight * nameShare },
    {
      reason: "path matches the subject's scope",
      amount: WEIGHTS.area * share(query.area, (term) => pathTerms.includes(term)),
    },
    {
      reason: 'more matches in this file',
      amount: (WEIGHTS.morePassages * others.reduce((sum, { bm25 }) => sum + bm25, 0)) / (4 * best),
    },
  ];
}

/** Stemming leaves `format` and `formatt`, or `auth` and `authent`, apart. */
function isAkin(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= 4 && (a.startsWith(b) || b.startsWith(a)));
}

function share(terms: readonly string[], holds: (term: string) => boolean): number {
  return terms.length === 0 ? 0 : terms.filter(holds).length / terms.length;
}

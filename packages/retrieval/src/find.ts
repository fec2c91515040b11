import { CoreError } from '@tg/core';
import { categoryOf, type CodeIndex, type SymbolFact, symbolsIn } from '@tg/index';
import { gatherCandidates, namesFile } from './candidates.js';
import { splitFiles } from './corpus.js';
import { excerpt, tokensIn } from './excerpt.js';
import { type Query, readQuery } from './query.js';
import { byScore, discount, rounded, scoreCandidates, type Scored } from './score.js';
import { WEIGHTS } from './weights.js';

export interface FindQuery {
  query: string;
  /** The most matches to return; 0 returns all that were ranked. */
  limit: number;
  /** The most estimated tokens in the matches' text; 0 lifts the bound. */
  maxTokens: number;
}

export interface Match {
  file: string;
  /** The line that best matches the query. */
  line: number;
  start_line: number;
  end_line: number;
  symbol: string | null;
  /** The lines from `start_line` to `end_line`, or those around `line` when `text_truncated`. */
  text: string;
  text_start_line: number;
  text_truncated: boolean;
  /** `lexical_score` plus `structural_bonus`. */
  score: number;
  lexical_score: number;
  dense_score: number | null;
  structural_bonus: number;
  why_ranked: string[];
}

export interface FindResult {
  matches: Match[];
  omitted: { matches: number };
  routing_backend: 'Bm25FindBackend';
  routing_reason: 'find_bm25_only';
  install_state: 'bm25_only';
  rank_fallback_reason: string;
}

const SOURCE_POOL = 200;
const OTHER_POOL = 40;
/** A smaller share of the budget would show too little of a match, so later matches are left out instead. */
const MIN_MATCH_TOKENS = 40;

/** Searches the repository's scope. Limits cut the answer and never reorder it. */
export async function find(index: CodeIndex, { query: text, limit, maxTokens }: FindQuery): Promise<FindResult> {
  if (text.trim() === '') throw new CoreError('invalid_input', 'The query is empty.');
  const query = await readQuery(index, text);
  const ranked = await rankPassages(index, query);
  const affordable = maxTokens === 0 ? Infinity : Math.max(1, Math.floor(maxTokens / MIN_MATCH_TOKENS));
  const shown = ranked.slice(0, Math.min(limit || Infinity, affordable));
  const symbols = await symbolsIn(
    index,
    shown.map(({ file }) => file),
  );

  const matches: Match[] = [];
  let tokensLeft = maxTokens || Infinity;
  for (const hit of shown) {
    const budget = tokensLeft / (shown.length - matches.length);
    const match = await toMatch(index, query, hit, symbols.get(hit.file)?.[hit.symbol], budget);
    tokensLeft -= tokensIn(match.text);
    matches.push(match);
  }
  return {
    matches,
    omitted: { matches: ranked.length - matches.length },
    routing_backend: 'Bm25FindBackend',
    routing_reason: 'find_bm25_only',
    install_state: 'bm25_only',
    rank_fallback_reason: 'This build of tg has no dense search.',
  };
}

async function rankPassages(index: CodeIndex, query: Query): Promise<Scored[]> {
  const [source, rest] = splitFiles(index, index.repository.scope, 'source');
  // Separate pools, or a large test suite would crowd out the code that it tests.
  const candidates = [
    ...(await gatherCandidates(index, query, source, SOURCE_POOL)),
    ...(await gatherCandidates(index, query, rest, source.length > 0 ? OTHER_POOL : SOURCE_POOL)),
  ];
  const seen = new Map<string, number>();
  return scoreCandidates(index, query, candidates, WEIGHTS.fileNameInSearch)
    .map((hit) => {
      const category = categoryOf(hit.file);
      const isWanted = category === 'source' || source.length === 0 || namesFile(query, hit.file);
      const placed = isWanted ? hit : discount(hit, WEIGHTS.notSource, `${category} file`);
      const better = seen.get(hit.file) ?? 0;
      seen.set(hit.file, better + 1);
      return better === 0 ? placed : discount(placed, WEIGHTS.repeat ** better, 'a better match is in this file');
    })
    .toSorted(byScore);
}

async function toMatch(
  index: CodeIndex,
  query: Query,
  hit: Scored,
  symbol: SymbolFact | undefined,
  budget: number,
): Promise<Match> {
  const { file, startLine, endLine, namedAs, matched, signals } = hit;
  const definedAt =
    namedAs !== undefined && symbol && symbol.line >= startLine && symbol.line <= endLine ? symbol.line : undefined;
  const { line, ...text } = excerpt(await index.lines(file), hit, query, budget, definedAt);
  const [score, lexical] = [rounded(hit.score), rounded(hit.lexical)];
  return {
    file,
    line,
    start_line: startLine,
    end_line: endLine,
    symbol: symbol?.name ?? null,
    ...text,
    score,
    lexical_score: lexical,
    dense_score: null,
    structural_bonus: rounded(score - lexical),
    why_ranked: [
      ...(matched.length > 0 ? [`matches ${matched.join(', ')}`] : []),
      ...signals
        .toSorted((a, b) => b.amount - a.amount)
        .map(({ reason, amount }) => (amount < 0 ? `lowered: ${reason}` : reason)),
    ],
  };
}

// Scores `callers` against an oracle, on (symbol, calling file) pairs. Run `npm run build` first.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { runOperation } from '@tg/agent';

/**
 * A file in `other_references` counts neither way, unless it is also a calling file. Only files under `root`
 * count, and of those only the `files` that the oracle saw, if it lists them.
 * @typedef {{ symbol: string, file: string, calling_files: string[], other_references: string[] }} Expected
 * @typedef {{ root: string, files?: string[], symbols: Expected[] }} Oracle
 */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'no-type-check': { type: 'boolean' } },
});
const [oracleFile, checkout] = positionals;
if (!oracleFile || !checkout) {
  console.error('Usage: node tools/bench/src/callers.js ORACLE.json CHECKOUT [--no-type-check]');
  process.exit(2);
}

/** @type {Oracle} */
const { root, files, symbols } = JSON.parse(readFileSync(oracleFile, 'utf8'));
const total = { right: 0, wrong: 0, missed: 0, only_possible: 0, possible: 0 };

/** @param {readonly { file: string }[]} sites */
const filesOf = (sites) =>
  [...new Set(sites.map(({ file }) => file))]
    .filter((file) => ['', '.'].includes(root) || file.startsWith(`${root}/`))
    .filter((file) => files?.includes(file) ?? true);

for (const { symbol, file, calling_files: expected, other_references: neutral } of symbols) {
  const input = { symbol, file, limit: 0, no_deadline: true, no_type_check: values['no-type-check'] };
  const result = await runOperation('callers', input, { cwd: checkout, env: process.env });
  const [found, possible] = [filesOf(result.callers), filesOf(result.possible_callers)];
  const wrong = found.filter((path) => !expected.includes(path) && !neutral.includes(path));
  const missed = expected.filter((path) => !found.includes(path));
  total.right += expected.length - missed.length;
  total.wrong += wrong.length;
  total.missed += missed.length;
  total.only_possible += missed.filter((path) => possible.includes(path)).length;
  total.possible += possible.filter((path) => !found.includes(path)).length;
  for (const path of wrong) console.error(`${symbol}: wrong ${path}`);
  for (const path of missed)
    console.error(`${symbol}: ${possible.includes(path) ? 'only possible' : 'missed'} ${path}`);
}

const { right, wrong, missed, only_possible } = total;
const scores = {
  precision: right / (right + wrong),
  recall: right / (right + missed),
  recall_with_possible: (right + only_possible) / (right + missed),
};
console.log(JSON.stringify({ symbols: symbols.length, ...total, ...scores }, undefined, 2));

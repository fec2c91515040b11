// Times tg beside codegraph in paired runs, each tool on its own clone. Run `npm run build` first.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { runOperation } from '@tg/agent';
import { measure, median, TG } from './measure.js';
import { drawSubjects } from './speed-subjects.js';

/** @typedef {import('./measure.js').Sample} Sample */

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    codegraph: { type: 'string' },
    runs: { type: 'string', default: '9' },
    cold: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
  },
});
if (!values.codegraph || positionals.length === 0) {
  console.error('Usage: node tools/bench/src/speed.js --codegraph BIN [--runs 9] [--cold 3] [--seed 1] CHECKOUT...');
  process.exit(2);
}
const codegraph = resolve(values.codegraph);

/** @param {string} checkout @param {string} scratch */
async function benchmark(checkout, scratch) {
  const [ours, theirs] = [join(scratch, 'tg'), join(scratch, 'codegraph')];
  for (const clone of [ours, theirs])
    execFileSync('git', ['-c', 'advice.detachedHead=false', 'clone', '--quiet', checkout, clone]);
  // Files of a checkout that is seconds old are hashed on every call, which is not how they stay.
  await sleep(2500);
  const tg = (/** @type {string[]} */ ...args) => measure(ours, [...TG, ...args, '--json'], [0, 2, 3]);
  const peer = (/** @type {string[]} */ ...args) => measure(theirs, [codegraph, ...args]);
  /** @type {Map<string, [Sample, Sample | undefined][]>} */
  const rows = new Map();
  /** @type {(work: string, own: Sample, other?: Sample) => any} */
  const record = (work, own, other) => {
    rows.set(work, [...(rows.get(work) ?? []), [own, other]]);
    const result = JSON.parse(own.stdout);
    if (result.error || result.result_incomplete) throw new Error(`${work}: ${own.stdout}`);
    return result;
  };

  for (let run = 0; run < Number(values.cold); run++) {
    for (const state of [join(ours, '.git/tg'), join(theirs, '.codegraph')])
      rmSync(state, { recursive: true, force: true });
    record('Cold index', tg('index'), peer('init', '--yes'));
  }
  for (const { name, file, line, task, original, edited } of await drawSubjects(
    ours,
    Number(values.runs),
    values.seed,
  )) {
    const write = (/** @type {string} */ text) =>
      [ours, theirs].forEach((clone) => writeFileSync(join(clone, file), text));
    const callers = () => tg('callers', '.', name, '--file', file);
    const peerCallers = () => peer('callers', name.split('.').at(-1) ?? name, '--file', file, '--json');
    record('`callers`, first time', callers(), peerCallers());
    record('`callers`, again', callers(), peerCallers());
    record(
      '`callers`, library',
      await inProcess(() => runOperation('callers', { symbol: name, file }, { cwd: ours, env: process.env })),
    );
    record('`prepare`', tg('prepare', '.', task), peer('explore', task));
    record(
      '`prepare`, library',
      await inProcess(() => runOperation('prepare', { query: task }, { cwd: ours, env: process.env })),
    );
    const { ticket_id } = record('`edit-ready`', tg('edit-ready', '.', task, '--symbol', name, '--file', file));

    write(edited);
    const { definitions } = record('One edit, then `callers`', callers(), peer('sync'));
    if (!definitions.some((/** @type {{ line: number }} */ found) => found.line === line + 1))
      throw new Error(`A stale answer for ${name}.`);
    record('`verify-edit --no-run`', tg('verify-edit', '--no-run'));

    write(original);
    tg('ticket', 'close', ticket_id);
    tg('index');
    peer('sync');
  }
  for (const [work, pairs] of rows) console.log(`| ${[basename(checkout), work, ...cells(pairs)].join(' | ')} |`);
}

/** @param {() => Promise<object>} call @returns {Promise<Sample>} */
async function inProcess(call) {
  const started = performance.now();
  const result = await call();
  return { ms: performance.now() - started, megabytes: NaN, stdout: JSON.stringify(result) };
}

/** @param {[Sample, Sample | undefined][]} pairs */
function cells(pairs) {
  const show = (/** @type {(pair: (typeof pairs)[number]) => number | undefined} */ pick, digits = 0) => {
    const value = median(pairs.map((pair) => pick(pair) ?? NaN));
    return Number.isNaN(value) ? '' : value.toFixed(digits);
  };
  return [
    show(([own]) => own.ms),
    Math.max(...pairs.map(([own]) => own.ms)).toFixed(0),
    show(([, other]) => other?.ms),
    show(([own, other]) => other && other.ms / own.ms, 1),
    show(([own]) => own.megabytes),
    show(([, other]) => other?.megabytes),
  ];
}

console.log('| Repository | Work | tg ms | tg slowest | codegraph ms | Times faster | tg MB | codegraph MB |');
console.log('| --- | --- | --: | --: | --: | --: | --: | --: |');
for (const checkout of positionals) {
  const scratch = mkdtempSync(join(tmpdir(), 'tg-bench-'));
  try {
    await benchmark(resolve(checkout), scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

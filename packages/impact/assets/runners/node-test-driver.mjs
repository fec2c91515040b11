// Runs node:test files and writes tg's report. `node --test` reads its arguments as globs from Node 22
// on, and credits a test to the helper that declared it; one run() for each file does neither.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { relative, resolve } from 'node:path';
import { run } from 'node:test';

const { patterns, concurrency = Math.max(1, availableParallelism() - 1), ...options } = JSON.parse(process.argv[2]);
const regexes = patterns.map((source) => new RegExp(source));
const selection = JSON.parse(readFileSync(process.env.TG_RUN_SELECTION, 'utf8'));
const report = { tests: [], load_errors: [] };

function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(resolve(folder, entry.name)) : [resolve(folder, entry.name)]));
}

function isTest(file) {
  return regexes.some((regex) => regex.test(relative('.', file))) && statSync(file, { throwIfNoEntry: false })?.isFile();
}

function record(file, names, passed, { nesting, name, skip, todo, expectFailure, details }, stderr) {
  const error = details.error?.cause ?? details.error;
  const message = passed ? undefined : String(error?.message ?? error);
  // Node reports the file itself when it has no tests or crashed.
  const isFile = nesting === 0 && resolve(name) === file;
  if (isFile || details.type === 'suite') {
    if (passed || todo || details.error?.failureType === 'subtestsFailed') return;
    report.load_errors.push({ file, message: (isFile && /^\w*Error\b.*/m.exec(stderr)?.[0]) || message });
    return;
  }
  const isSkipped = skip !== undefined || todo !== undefined || (passed && expectFailure);
  const status = isSkipped ? 'skipped' : passed ? 'passed' : 'failed';
  report.tests.push({ file, name: [...names.slice(0, nesting), name].join(' > '), status, message });
  console.log(`${status} ${relative('.', file)}: ${name}${message ? `\n${message}` : ''}`);
}

async function runFile(file) {
  const names = [];
  let stderr = '';
  for await (const { type, data } of run({ ...options, files: [file] })) {
    if (type === 'test:start') names[data.nesting] = data.name;
    else if (type === 'test:pass' || type === 'test:fail') record(file, names, type === 'test:pass', data, stderr);
    else if (type === 'test:stdout' || type === 'test:stderr' || type === 'test:diagnostic') {
      if (type !== 'test:stdout') stderr = `${stderr}${data.message}\n`.slice(-8192);
      if (type !== 'test:diagnostic') console.log(data.message.trimEnd());
    }
  }
}

// Each run() listens on the process.
process.setMaxListeners(0);
const pending = (selection ?? filesIn('.')).filter(isTest).toSorted();
await Promise.all(
  Array.from({ length: concurrency }, async () => {
    while (pending.length > 0) await runFile(pending.shift());
  }),
);
writeFileSync(process.env.TG_RUN_REPORT, JSON.stringify(report));
const isRed = report.load_errors.length > 0 || report.tests.some(({ status }) => status === 'failed');
// A preloaded setup file may have left a handle open in this process.
process.stdout.write('', () => process.exit(isRed ? 1 : 0));

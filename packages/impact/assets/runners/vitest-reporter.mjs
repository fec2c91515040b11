// Writes tg's report for vitest 1 to 4. The built-in JSON report omits unhandled errors and project names.
import { readFileSync, writeFileSync } from 'node:fs';

const messageOf = (errors) => errors.map((error) => error?.message || String(error)).join('\n');

function statusOf({ result, fails }) {
  if (result?.state === 'fail') return 'failed';
  // A test marked `fails` passes by failing.
  return result?.state === 'pass' && !fails ? 'passed' : 'skipped';
}

function collect(task, file, names, report) {
  const errors = task.result?.errors ?? [];
  if (task.tasks) {
    if (errors.length > 0) report.load_errors.push({ file, message: messageOf(errors) });
    for (const child of task.tasks) collect(child, file, [...names, child.name], report);
  } else {
    const status = statusOf(task);
    report.tests.push({ file, name: names.join(' > '), status, ...(status === 'failed' && { message: messageOf(errors) }) });
  }
}

export default class Reporter {
  onInit(vitest) {
    this.vitest = vitest;
    const selection = JSON.parse(readFileSync(process.env.TG_RUN_SELECTION, 'utf8'));
    if (!selection) return;
    // vitest's own filter takes every file whose path contains a given one.
    const selected = new Set(selection);
    for (const project of vitest.projects) project.filterFiles = (files) => files.filter((file) => selected.has(file));
  }

  // vitest 1 to 3
  onFinished(files, errors) {
    this.write(errors);
  }

  // vitest 3 and later
  onTestRunEnd(modules, errors) {
    this.write(errors);
  }

  write(errors = []) {
    const report = { tests: [], load_errors: errors.map((error) => ({ file: '', message: messageOf([error]) })) };
    const files = this.vitest.state.getFiles();
    for (const file of files.toSorted((a, b) => (a.projectName ?? '').localeCompare(b.projectName ?? '', 'en'))) {
      collect(file, file.filepath, file.projectName ? [`[${file.projectName}]`] : [], report);
    }
    writeFileSync(process.env.TG_RUN_REPORT, JSON.stringify(report));
  }
}

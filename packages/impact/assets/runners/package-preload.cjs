// Loaded before vitest or jest.
const fs = require('node:fs');
const path = require('node:path');

// Workers and forked children must not load this file again.
const position = process.execArgv.findIndex((flag) => flag.endsWith(path.basename(__filename)));
if (position > 0) process.execArgv.splice(position - 1, 2);

// The selection joins the arguments here, past the system's limit on their length.
const selection = JSON.parse(fs.readFileSync(process.env.TG_RUN_SELECTION, 'utf8'));
if (selection && require('node:worker_threads').isMainThread) {
  const existing = selection.filter((file) => fs.existsSync(file));
  // No file at all would mean the whole suite.
  const files = existing.length > 0 ? existing : [process.env.TG_RUN_SELECTION];
  // After `run` or `--runTestsByPath`, where no option can take them for its values.
  process.argv = [...process.argv.slice(0, 3), ...files, ...process.argv.slice(3)];
}

// Vite bundles its configuration into node_modules/.vite-temp, which stays behind, and fails when
// node_modules is mounted read-only. Told EACCES, it uses a file beside the configuration and removes it.
const { mkdir } = fs.promises;
fs.promises.mkdir = async (folder, options) => {
  if (path.basename(String(folder)) !== '.vite-temp') return mkdir(folder, options);
  throw Object.assign(new Error('node_modules is read-only in this run'), { code: 'EACCES' });
};

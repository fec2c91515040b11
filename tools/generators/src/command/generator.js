import { execFileSync } from 'node:child_process';
import { updateJson } from '@nx/devkit';
import { commandSource, operationSource } from './templates.js';

const NAME = /^[a-z]+(-[a-z]+)*( [a-z]+(-[a-z]+)*)?$/;
const CLI_MANIFEST = 'apps/cli/package.json';

/**
 * Enrols a command in the launcher, the operation table, oclif and the parity suite.
 * @param {import('@nx/devkit').Tree} tree
 * @param {{ name: string, summary?: string, topicSummary?: string }} options
 */
export default function commandGenerator(tree, { name, summary = name, topicSummary }) {
  if (!NAME.test(name)) throw new Error(`"${name}" is not a command name: use one or two lower-case words.`);
  const slug = name.replace(' ', '-');
  const sources = {
    [`packages/agent/src/operations/${slug}.ts`]: operationSource(name, summary),
    [`apps/cli/src/commands/${slug}.ts`]: commandSource(name),
  };
  const entries = {
    'apps/cli/src/launcher/known-commands.ts': `'${name}'`,
    'packages/agent/src/table.ts': `'${name}': () => import('./operations/${slug}.js')`,
    'apps/cli/src/oclif/table.ts': `'${name}': () => import('../commands/${slug}.js')`,
    'e2e/src/public-commands.ts': `'${name}': { args: [] }`,
  };
  for (const [file, source] of Object.entries(sources)) {
    if (tree.exists(file)) throw new Error(`${file} exists already.`);
    tree.write(file, source);
  }
  for (const [file, entry] of Object.entries(entries)) append(tree, file, entry);
  const [topic = '', subcommand] = name.split(' ');
  if (subcommand) {
    updateJson(tree, CLI_MANIFEST, (manifest) => {
      manifest.oclif.topics[topic] ??= { description: topicSummary ?? `The ${topic} commands` };
      return manifest;
    });
  }
  const files = [...Object.keys({ ...sources, ...entries }), CLI_MANIFEST];
  return () => void execFileSync('npx', ['oxfmt', ...files], { cwd: tree.root });
}

/**
 * Adds an entry to the array or object that ends a file.
 * @type {(tree: import('@nx/devkit').Tree, file: string, entry: string) => void}
 */
function append(tree, file, entry) {
  const source = tree.read(file, 'utf8') ?? '';
  const end = /,?\s*([\]}];\s*)$/.exec(source);
  if (!end) throw new Error(`${file} must end with its table.`);
  const head = source.slice(0, end.index);
  tree.write(file, `${head}${/[[{]$/.test(head) ? '' : ','}\n  ${entry},\n${end[1]}`);
}

import { ancestorsOf, childOf, type Tree } from '@tg/core';
import { parseTable, readTexts } from '../projects.js';

/** How each package manager starts an installed program, and the files that tell that a project uses it. */
const MANAGERS = [
  { name: 'pnpm', exec: ['pnpm', 'exec'], files: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'] },
  { name: 'yarn', exec: ['yarn', 'run'], files: ['yarn.lock', '.yarnrc.yml'] },
  { name: 'npm', exec: ['npx'], files: ['package-lock.json', 'npm-shrinkwrap.json'] },
];

/** What a person types in `cwd` before the name of an installed program. */
export async function packageCommand(tree: Tree, cwd: string): Promise<string[]> {
  const folders = [cwd, ...ancestorsOf(cwd)];
  const manifests = await readTexts(
    tree,
    folders.map((folder) => childOf(folder, 'package.json')),
  );
  for (const folder of folders) {
    const declared = String(parseTable(manifests.get(childOf(folder, 'package.json')))['packageManager']);
    const manager =
      MANAGERS.find(({ name }) => declared.startsWith(`${name}@`)) ??
      MANAGERS.find(({ files }) => files.some((file) => tree.files.has(childOf(folder, file))));
    if (manager) return manager.exec;
  }
  return ['npx'];
}

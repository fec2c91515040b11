// The grammars' packages also hold C sources and native builds; only the wasm files and their licences ship.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const GRAMMARS = ['c', 'c_sharp', 'cpp', 'go', 'java', 'php', 'python', 'rust'];

const require = createRequire(import.meta.url);
const target = new URL('../assets/grammars/', import.meta.url);
mkdirSync(target, { recursive: true });
for (const name of GRAMMARS.map((grammar) => `tree-sitter-${grammar}`)) {
  const folder = dirname(require.resolve(`${name.replace('_', '-')}/package.json`));
  copyFileSync(join(folder, `${name}.wasm`), new URL(`${name}.wasm`, target));
  copyFileSync(join(folder, 'LICENSE'), new URL(`${name}.LICENSE`, target));
}

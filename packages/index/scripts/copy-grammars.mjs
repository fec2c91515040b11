// The grammars' packages also hold C sources and native builds; only the wasm files and their licences ship.
import { copyFileSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const GRAMMARS = ['tree-sitter-go', 'tree-sitter-java', 'tree-sitter-python', 'tree-sitter-rust'];

const require = createRequire(import.meta.url);
const target = new URL('../assets/grammars/', import.meta.url);
mkdirSync(target, { recursive: true });
for (const name of GRAMMARS) {
  const folder = dirname(require.resolve(`${name}/package.json`));
  copyFileSync(join(folder, `${name}.wasm`), new URL(`${name}.wasm`, target));
  copyFileSync(join(folder, 'LICENSE'), new URL(`${name}.LICENSE`, target));
}

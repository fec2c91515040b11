// These paths hold from `src`, from `dist` and from the CLI's bundle alike.
export const MIGRATIONS = new URL('../assets/index-migrations', import.meta.url);
export const PARSE_WORKER = new URL('../dist/parse-worker.js', import.meta.url);

export function grammarFile(name: string): URL {
  return new URL(`../assets/grammars/tree-sitter-${name}.wasm`, import.meta.url);
}

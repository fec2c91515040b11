import type { LanguagePlugin } from '../plugin.js';

export const typescript: LanguagePlugin = {
  name: 'typescript',
  version: 2,
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  loadParser: async () => (await import('./parser.js')).parser,
  loadResolver: async (root, files) => (await import('./resolver.js')).createResolver(root, files),
  loadChecker: async () => new (await import('./checker.js')).TypeScriptChecker(),
  entryPoints: async (root, files) => (await import('./resolver.js')).entryPoints(root, files),
  // A tsconfig may extend a file of any name.
  affectsResolution: (path) => path.endsWith('.json'),
};

import type { LanguagePlugin } from '../plugin.js';

export const typescript: LanguagePlugin = {
  name: 'typescript',
  version: 1,
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  loadParser: async () => (await import('./parser.js')).parser,
  loadResolver: async (root, files) => (await import('./resolver.js')).createResolver(root, files),
  affectsResolution: (path) => /(^|\/)(package|[tj]sconfig[^/]*)\.json$/.test(path),
};

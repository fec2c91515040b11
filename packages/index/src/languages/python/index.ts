import { childOf } from '@tg/core';
import type { LanguagePlugin } from '../plugin.js';
import { createResolver, modulePaths } from './resolver.js';

export const python: LanguagePlugin = {
  name: 'python',
  version: 2,
  extensions: ['.py', '.pyi'],
  loadParser: async () => (await import('./parser.js')).loadParser(),
  loadResolver: async (_root, files) => createResolver(files),
  affectsResolution: () => false,
  library: {
    item: ['__aenter__', '__enter__', 'get', 'pop', 'popleft', 'setdefault'],
    items: ['values'],
    same: ['copy'],
  },
  submodulePaths(module, name) {
    const folder = /^(.*?)\/?(?:(?<=^|\/)__init__\.pyi?|\/)$/.exec(module)?.[1];
    return folder === undefined ? [] : modulePaths(childOf(folder, name));
  },
};

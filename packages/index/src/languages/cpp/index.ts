import { c } from '../c/index.js';
import type { LanguagePlugin } from '../plugin.js';
import { words } from '../toolkit/select.js';

export const cpp: LanguagePlugin = {
  ...c,
  name: 'cpp',
  extensions: words('.cc .cpp .cxx .hh .hpp .hxx .inl .ipp .tpp'),
  loadParser: async () => (await import('./grammar.js')).loadParser(),
};

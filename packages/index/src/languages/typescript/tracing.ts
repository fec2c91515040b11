import { categoryOf } from '../../categories.js';
import type { Tracing } from '../tracing.js';
import { JSX_RUNTIME, JSX_RUNTIME_FILE } from './specifiers.js';

const TEXT = /\/\/.*|\/\*[^]*?\*\/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`[^`$\\]*`/g;
/** Calls, templates, JSX, decorators, assignments, spreads and member reads, which may be getters. */
const EFFECT = /[(`<@=]|\.[\p{L}_$#.]|[\w$\]]\[|\+\+|--|\b(new|await|delete)\b/u;

const codeOf = (text: string) => text.replaceAll(TEXT, '');

export const tracing: Tracing = {
  erasesTypes: true,
  testLibraries: /^(vitest|@jest\/globals|node:(test|assert))(\/|$)/,
  reflection: /\beval\(|\bimport\.meta\.vitest\b/,
  implicitTargets: (specifier, files) =>
    specifier === JSX_RUNTIME
      ? [...files.keys()].filter((path) => JSX_RUNTIME_FILE.test(path) && categoryOf(path) === 'source')
      : undefined,
  runsOnLoad({ symbol, header, body }) {
    const head = codeOf(header);
    if (head.includes('@')) return true;
    switch (symbol.kind) {
      case 'class':
        return head.includes('(') || /\bstatic\b|\[[^\]]*\(|@/.test(codeOf(body));
      case 'property':
        return /\bstatic\b/.test(head) && EFFECT.test(codeOf(body));
      case 'variable':
      case 'enum':
        // A destructuring has no body: its value is part of the header.
        return EFFECT.test(codeOf(body)) || (body === '' && head.includes('='));
      default:
        return symbol.kind === 'namespace';
    }
  },
  needsName: ({ symbol, header }) => symbol.kind === 'method' && /^(\w+\s+)*#/.test(header),
};

import { shortName } from '../facts.js';
import type { Tracing } from '../tracing.js';

export const tracing: Tracing = {
  linksTestsByFolder: true,
  reflection: /^\/\/(go:linkname|export) /m,
  runsOnLoad: ({ symbol: { kind, name }, header, body }) =>
    kind === 'variable' ? /\(|\biota\b/.test(header + body) : name === 'init' || name === 'TestMain',
  // Neither another package nor reflection can call an unexported method.
  needsName: ({ symbol }) => symbol.kind === 'method' && !/^\p{Lu}/u.test(shortName(symbol.name)),
};

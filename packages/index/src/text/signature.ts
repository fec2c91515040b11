import type { SymbolFact } from '../languages/facts.js';
import type { Lines } from './lines.js';

const MAX_SIGNATURE_LENGTH = 300;

/** A declaration from the line of its name to its body, on one line. */
export function signatureOf({ line, start, bodyStart }: SymbolFact, lines: Lines): string {
  const from = Math.max(start, lines.slice(1, line - 1).length);
  return lines
    .slice(1, lines.count)
    .slice(from, Math.min(bodyStart, from + 10 * MAX_SIGNATURE_LENGTH))
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/(?<=[([]) |,? (?=[)\]])/g, '')
    .replace(/ ?(=>|[=:;])? ?$/, '')
    .trim()
    .slice(0, MAX_SIGNATURE_LENGTH);
}

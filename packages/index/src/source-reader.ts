import { decodeSource } from '@tg/core';
import { extractFacts, MAX_SOURCE_BYTES } from './build/analyse.js';
import type { FileFacts, Statement } from './languages/facts.js';
import type { Languages } from './languages/registry.js';

export interface ParsedSource extends FileFacts {
  /** Empty when the outline has a syntax error without a fingerprint. */
  statements: Statement[];
}

/** Parses content that need not be on disk. Undefined when no plugin reads such a file, or it is too large. */
export async function parseSource(
  languages: Languages,
  path: string,
  bytes: Uint8Array,
): Promise<ParsedSource | undefined> {
  const language = languages.forPath(path);
  if (!language || bytes.length > MAX_SOURCE_BYTES) return undefined;
  const source = decodeSource(bytes);
  const { outline, uses } = await extractFacts(source, path, language, languages);
  return {
    outline,
    uses,
    statements:
      outline.syntaxError && !outline.syntaxError.fingerprint
        ? []
        : (await languages.parser(language)).statements(source, path),
  };
}

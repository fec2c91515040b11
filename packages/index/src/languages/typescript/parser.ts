import { parseSync, type ParseResult, type ParserOptions } from 'oxc-parser';
import type { Parser } from '../plugin.js';
import { FactsBuilder } from '../toolkit/facts-builder.js';
import { Extractor } from './extractor.js';
import { statementsOf } from './tokens.js';

let useRawTransfer = true;

function parse(source: string, path: string): ParseResult {
  const options: ParserOptions = { preserveParens: false, ...(/\.[cm]?js$/.test(path) && { lang: 'jsx' }) };
  if (useRawTransfer) {
    try {
      return parseSync(path, source, { ...options, rawTransfer: true });
    } catch {
      // Raw transfer is twice as fast, but reserves more address space than a low `ulimit -v` allows.
      useRawTransfer = false;
    }
  }
  return parseSync(path, source, options);
}

export const parser: Parser = {
  extract(source, path) {
    const { program, errors } = parse(source, path);
    const facts = new FactsBuilder(source);
    // The parser recovers from lesser faults, such as a top-level `return`, with the whole tree.
    const [error] = program.body.length === 0 ? errors : [];
    if (error) facts.syntaxError(error.labels[0]?.start ?? 0, error.message);
    new Extractor(facts).program(program);
    return facts.build();
  },
  statements: (source, path) => statementsOf(parse(source, path).program, source),
};

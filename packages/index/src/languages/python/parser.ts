import { grammarFile } from '../../assets.js';
import type { Parser } from '../plugin.js';
import { FactsBuilder } from '../toolkit/facts-builder.js';
import { loadGrammar } from '../toolkit/syntax-tree.js';
import { Extractor } from './extractor.js';
import { statementsOf } from './tokens.js';

export async function loadParser(): Promise<Parser> {
  const parse = await loadGrammar(grammarFile('python'));
  return {
    extract(source) {
      const { root, errorAt } = parse(source);
      const facts = new FactsBuilder(source);
      if (errorAt !== undefined) facts.syntaxError(errorAt, 'Invalid syntax');
      new Extractor(facts, source).module(root);
      return facts.build();
    },
    statements: (source) => statementsOf(parse(source).root, source),
  };
}

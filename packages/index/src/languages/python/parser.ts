import { parserWith } from '../toolkit/parser.js';
import { Extractor } from './extractor.js';
import { tokens } from './tokens.js';

/** Python binds a name for its whole function, whatever the order, so it has an extractor of its own. */
export const loadParser = () =>
  parserWith({ wasm: 'python', tokens, restart: /^(?:def|async def|class) /gm }, (root, facts, source) =>
    new Extractor(facts, source).module(root),
  );

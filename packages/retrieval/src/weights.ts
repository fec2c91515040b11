/** What each signal adds to a lexical score that runs from 0 to 1. */
export const WEIGHTS = {
  columns: { name: 3, path: 1, body: 1 },
  definesName: 1,
  namedFile: 1.5,
  symbolName: 0.3,
  fileName: 0.4,
  area: 0.8,
  fileCoverage: 0.5,
  morePassages: 0.2,
  /** What remains of the score of a test, an example, a document or a data file. */
  notSource: 0.45,
  /** What remains of the score of imports, re-exports and other lines outside any symbol. */
  outsideSymbols: 0.8,
  /** What remains of an edit target's score when it is a type or a value. */
  notCallable: 0.87,
  /** What remains of a hit's score for each better one in its file. */
  repeat: 0.6,
};

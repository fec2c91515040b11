/** What each signal adds to a lexical score that runs from 0 to 1. */
export const WEIGHTS = {
  columns: { name: 3, path: 1, body: 1 },
  definesName: 1.1,
  namedFile: 2,
  symbolName: 0.3,
  /** A search often names a topic that has a file. A task more often names a symptom. */
  fileNameInSearch: 0.65,
  fileNameInTask: 0.3,
  /** For an edit target: a longer function is likelier to hold the fault. */
  functionSize: 0.15,
  area: 0.8,
  morePassages: 0.3,
  /** What remains of the score of a test, an example, a document or a data file. */
  notSource: 0.45,
  /** What remains of the score of imports, re-exports and other lines outside any symbol. */
  outsideSymbols: 0.9,
  /** What remains of an edit target's score when it is a type or a value. */
  notCallable: 0.87,
  /** What remains of a hit's score for each better one in its file. */
  repeat: 0.5,
};

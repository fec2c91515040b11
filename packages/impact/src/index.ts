export { toMermaid } from './blast-radius-mermaid.js';
export { type BlastRadius, blastRadius, type BlastRadiusOptions, type CallerNode } from './blast-radius.js';
export {
  diffSource,
  isSubsequence,
  type SourceDiff,
  SYMBOL_CHANGES,
  type SymbolChange,
  type Unparsed,
} from './changes/source-diff.js';
export { mentions, type Units } from './changes/units.js';
export {
  blastRadiusFloor,
  type Dependent,
  EMPTY_FLOOR,
  type Floor,
  floorSchema,
  mergeFloors,
  uncheckedCallers,
} from './floor.js';
export { declaredSuite } from './runners/declared.js';
export { describeCommand } from './runners/describe.js';
export { builtInRunners, detectSuites } from './runners/detect.js';
export { RunnerError, type RunnerErrorCode } from './runners/errors.js';
export { runSuite } from './runners/run.js';
export { type LoadError, type Report, type SuiteRun, suiteRunSchema, type TestResult } from './runners/schema.js';
export { type StagedTree, type StageOptions, stageTree } from './runners/stage.js';
export type { Access, Execute, Launch, LaunchContext, RunnerPlugin, RunOptions, TestSuite } from './runners/types.js';
export { selectTests } from './select-tests/select.js';
export { type ChangedFile, type TestSelection, wholeSuite } from './select-tests/types.js';

export { declaredSuite } from './declared.js';
export { describeCommand } from './describe.js';
export { builtInRunners, detectSuites } from './detect.js';
export { RunnerError, type RunnerErrorCode } from './errors.js';
export { runSuite } from './run.js';
export { type LoadError, type Report, type SuiteRun, suiteRunSchema, type TestResult } from './schema.js';
export { type StagedTree, type StageOptions, stageTree } from './stage.js';
export type { Access, Execute, Launch, LaunchContext, RunnerPlugin, RunOptions, TestSuite } from './types.js';

export { find, type FindQuery, type FindResult, type Match } from './find.js';
export { rankTargets, type Target, type TargetQuery, type TargetRanking } from './targets.js';

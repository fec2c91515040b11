export { rankTargets, type Target, type TargetQuery, type TargetRanking } from './targets.js';

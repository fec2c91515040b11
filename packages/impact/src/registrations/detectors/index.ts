import type { DetectorPlugin } from '../types.js';
import { barrels } from './barrels.js';
import { calls } from './calls.js';
import { collections } from './collections.js';
import { decorators } from './decorators.js';
import { dispatch } from './dispatch.js';
import { enums } from './enums.js';
import { toml } from './toml.js';

export const builtInDetectors: readonly DetectorPlugin[] = [
  decorators,
  calls,
  enums,
  dispatch,
  collections,
  barrels,
  toml,
];

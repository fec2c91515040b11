/** Every operation by name. Each loads on first use, so that none pays for another's schemas or libraries. */
export const OPERATIONS = {
  index: () => import('./operations/index.js'),
  defs: () => import('./operations/defs.js'),
  callers: () => import('./operations/callers.js'),
  find: () => import('./operations/find.js'),
};

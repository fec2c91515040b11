import type { Scenario } from './parity.js';

/** Every public command, with a call that both front doors must answer alike on the sample repository. */
export const PUBLIC_COMMANDS: Record<string, Scenario> = {
  index: { args: [] },
  defs: { args: ['src', 'addTax'] },
  callers: { args: ['addTax', '--file', 'src/price.js', '--limit', '1'] },
  find: { args: ['add tax to an amount', 'src', '--limit', '2'] },
  prepare: { args: [] },
  'edit-ready': { args: [] },
  'verify-edit': { args: [] },
  'ticket list': { args: [] },
  'ticket show': { args: [] },
  'ticket amend': { args: [] },
  'ticket renew': { args: [] },
  'ticket approve': { args: [] },
  'ticket close': { args: [] },
  'ticket rollback': { args: [] },
  'checkpoint create': { args: [] },
  'checkpoint list': { args: [] },
  'checkpoint undo': { args: [] },
  'evidence keygen': { args: [] },
  'evidence emit': { args: [] },
  'evidence run': { args: [] },
  'evidence sign': { args: [] },
  'evidence verify': { args: [] },
};

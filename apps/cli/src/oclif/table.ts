import type { Command } from '@oclif/core';

/** The oclif commands by name. Each loads on first use. */
export const COMMANDS: Record<string, () => Promise<{ default: Promise<Command.Class> }>> = {
  index: () => import('../commands/index.js'),
  defs: () => import('../commands/defs.js'),
  callers: () => import('../commands/callers.js'),
  find: () => import('../commands/find.js'),
  prepare: () => import('../commands/prepare.js'),
  'edit-ready': () => import('../commands/edit-ready.js'),
  'verify-edit': () => import('../commands/verify-edit.js'),
  'ticket list': () => import('../commands/ticket-list.js'),
  'ticket show': () => import('../commands/ticket-show.js'),
  'ticket amend': () => import('../commands/ticket-amend.js'),
  'ticket renew': () => import('../commands/ticket-renew.js'),
  'ticket approve': () => import('../commands/ticket-approve.js'),
  'ticket close': () => import('../commands/ticket-close.js'),
  'ticket rollback': () => import('../commands/ticket-rollback.js'),
  'checkpoint create': () => import('../commands/checkpoint-create.js'),
  'checkpoint list': () => import('../commands/checkpoint-list.js'),
  'checkpoint undo': () => import('../commands/checkpoint-undo.js'),
  'evidence keygen': () => import('../commands/evidence-keygen.js'),
  'evidence emit': () => import('../commands/evidence-emit.js'),
  'evidence run': () => import('../commands/evidence-run.js'),
  'evidence sign': () => import('../commands/evidence-sign.js'),
  'evidence verify': () => import('../commands/evidence-verify.js'),
};

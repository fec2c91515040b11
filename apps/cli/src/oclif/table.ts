import type { Command } from '@oclif/core';

/** The oclif commands by name. Each loads on first use. */
export const COMMANDS: Record<string, () => Promise<{ default: Promise<Command.Class> }>> = {
  index: () => import('../commands/index.js'),
  defs: () => import('../commands/defs.js'),
  callers: () => import('../commands/callers.js'),
  find: () => import('../commands/find.js'),
};

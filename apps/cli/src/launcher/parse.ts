import { parseArgs } from 'node:util';
import { type CommandLine, type Operation, parametersOf } from '@tg/agent';
import { errorCode } from '@tg/core';

type FlagTypes = Record<string, { type: 'boolean' | 'string' }>;

/** The flags that the launcher accepts for an operation, aliases included. */
export function launcherFlags(operation: Operation): FlagTypes {
  const options: FlagTypes = { json: { type: 'boolean' } };
  for (const { name, aliases, type } of parametersOf(operation).flags) {
    for (const each of [name, ...aliases]) options[each] = { type: type === 'boolean' ? 'boolean' : 'string' };
  }
  return options;
}

/** Undefined when the line is malformed; oclif then says how. */
export function parseDirectly(operation: Operation, args: string[]): CommandLine | undefined {
  try {
    const options = launcherFlags(operation);
    const { positionals, tokens } = parseArgs({ args, options, allowPositionals: true, tokens: true });
    return { positionals, flags: tokens.filter((token) => token.kind === 'option') };
  } catch (error) {
    if (errorCode(error)?.startsWith('ERR_PARSE_ARGS')) return undefined;
    throw error;
  }
}

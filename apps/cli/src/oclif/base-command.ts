import { Command, Errors } from '@oclif/core';
import type { CommandLine } from '@tg/agent';
import { CoreError, nearest } from '@tg/core';
import { flagsIn } from '../argv.js';

/** Splits the command line, and turns oclif's complaints into tg's coded errors. */
export abstract class BaseCommand extends Command {
  protected async readLine(): Promise<CommandLine> {
    const { flags } = this.ctor;
    // oclif would turn `--dry-run=false` on, and take `false` for an argument.
    const valued = flagsIn(this.argv).find((word) => flags[/^--([^=]+)=/.exec(word)?.[1] ?? '']?.type === 'boolean');
    if (valued) throw new Errors.CLIError(`${valued.replace(/=.*/s, '')} takes no value`);
    // A repeated flag is for the operation to refuse, in the same words at both doors.
    const repeatable = Object.entries(flags).map(([name, flag]) => [
      name,
      { ...flag, multiple: true, multipleNonGreedy: true },
    ]);
    const { raw } = await this.parse({ flags: Object.fromEntries(repeatable), strict: false });
    return {
      positionals: raw.filter((token) => token.type === 'arg').map((token) => token.input),
      flags: raw.filter((token) => token.type === 'flag').map(({ flag, input }) => ({ name: flag, value: input })),
    };
  }

  protected override async catch(error: Error): Promise<never> {
    if (!(error instanceof Errors.CLIError)) throw error;
    const help = `Run tg ${this.id?.replaceAll(':', ' ')} --help.`;
    const [unknown] = 'flags' in error && Array.isArray(error.flags) ? error.flags.map(String) : [];
    if (unknown === undefined) throw new CoreError('invalid_input', `${error.message}.`, { hint: help });
    const flag = unknown.replace(/=.*/s, '');
    const [close] = nearest(flag.replace(/^-+/, ''), Object.keys(this.ctor.flags));
    throw new CoreError('invalid_input', `Unknown flag ${flag}.`, { hint: close ? `Did you mean --${close}?` : help });
  }
}

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CoreError } from '@tg/core';
import type { Operation } from './operation.js';
import { type Parameter, parametersOf } from './parameters.js';
import { validateInput } from './validate.js';

/** A command line split into words, by whichever parser. */
export interface CommandLine {
  positionals: readonly string[];
  /** In order, by name or alias, without dashes. */
  flags: readonly { name: string; value: string | undefined }[];
}

const DECIMAL = /^-?(\d+\.?\d*|\.\d+)$/;
const SPELLED_AS_PATH = /^\.{0,2}\/\S*$/;

/** Turns a command line into an operation's validated input. */
export function readCommandLine(operation: Operation, line: CommandLine, cwd: string): Record<string, unknown> {
  const { positionals, flags } = parametersOf(operation);
  const input = assignPositionals(positionals, line.positionals, cwd);
  for (const flag of flags) {
    const given = line.flags.filter(({ name }) => name === flag.name || flag.aliases.includes(name));
    if (given.length === 0) continue;
    if (given.length > 1 && !flag.repeats && flag.type !== 'boolean') {
      throw new CoreError('invalid_input', `--${flag.name} can be given only once.`);
    }
    const values = given.map(({ value }) => convert(flag, value));
    input[flag.field] = flag.repeats ? values : values[0];
  }
  const labels = new Map([...positionals, ...flags].map((each) => [each.field, labelOf(each)]));
  return validateInput(operation, input, (field) => labels.get(field) ?? field);
}

function assignPositionals(expected: Parameter[], words: readonly string[], cwd: string): Record<string, unknown> {
  const [first = ''] = words;
  const mayOmitPath = expected[0]?.field === 'path' && words.length > 0 && words.length < expected.length;
  const omitsPath = mayOmitPath && !SPELLED_AS_PATH.test(first) && !existsSync(resolve(cwd, first));
  const parameters = expected.slice(omitsPath ? 1 : 0);
  const extra = parameters.at(-1)?.repeats ? undefined : words[parameters.length];
  if (extra !== undefined) {
    throw new CoreError('invalid_input', `Unexpected argument ${JSON.stringify(extra)}.`, {
      hint: 'Put quotes around an argument of several words.',
    });
  }
  const missing = parameters[words.length];
  if (mayOmitPath && missing?.required) {
    throw new CoreError('invalid_input', `${missing.name} is required: ${JSON.stringify(first)} was read as PATH.`, {
      hint: `Give both: PATH (. for this folder), then ${missing.name}.`,
    });
  }
  return Object.fromEntries(
    parameters.slice(0, words.length).map((parameter, at) => {
      const values = words.slice(at).map((word) => convert(parameter, word));
      return [parameter.field, parameter.repeats ? values : values[0]];
    }),
  );
}

/** A word that is not of the field's type stays text, for the schema to refuse. */
function convert({ type }: Parameter, word = ''): unknown {
  if (type === 'boolean') return true;
  return type === 'number' && DECIMAL.test(word) ? Number(word) : word;
}

function labelOf({ name, positional }: Parameter): string {
  return positional ? name : `--${name}`;
}

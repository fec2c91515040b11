import { errorMessage } from '@tg/core';
import { parse, type ParseEntry } from 'shell-quote';
import { RunnerError } from './errors.js';
import { pythonFolders, virtualEnvPython } from './python.js';
import { isAssignment } from './scripts.js';
import { prefixOf } from './toolchain.js';
import type { TestSuite } from './types.js';

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

/** A command that the caller names. Only its exit code counts, as one test named after it. */
export function declaredSuite(commandLine: string): TestSuite {
  const name = commandLine.trim();
  const argv = splitCommandLine(name);
  return {
    runner: 'command',
    cwd: '',
    configFiles: [],
    isTest: () => false,
    isConfig: () => false,
    describe: () => [...argv],
    async launch({ repository }) {
      const python = virtualEnvPython(repository, '');
      return {
        argv,
        readOnly: [prefixOf(process.execPath, repository), ...(python ? pythonFolders(python, repository) : [])],
        read({ exitCode }) {
          const failure = { status: 'failed', message: `Ended with ${exitCode ?? 'a signal'}.` } as const;
          return { tests: [{ file: '', name, ...(exitCode === 0 ? { status: 'passed' } : failure) }], load_errors: [] };
        },
      };
    },
  };
}

function splitCommandLine(line: string): string[] {
  function refuse(problem: string): never {
    throw new RunnerError('invalid_command', `The command ${JSON.stringify(line)} ${problem}.`, {
      hint: 'Commands run without a shell. Give one program with its arguments, or put the steps in a script.',
    });
  }

  const unquoted = line.replace(QUOTED, '');
  if (/["']/.test(unquoted)) refuse('has an unclosed quote');
  if (/[\n`]/.test(unquoted) || line.includes('\0')) refuse('has a line break, backtick or NUL');
  const variables: string[] = [];
  let entries: ParseEntry[];
  try {
    entries = parse(line, (variable) => (variable === '' ? '$' : String(variables.push(variable))));
  } catch (error) {
    refuse(`cannot be read (${errorMessage(error)})`);
  }
  if (variables.length > 0) refuse(`uses the shell variable $${variables[0]}`);
  const argv = entries.map((entry) => {
    if (typeof entry === 'string') return entry;
    return 'pattern' in entry ? entry.pattern : refuse(`uses the shell operator ${'op' in entry ? entry.op : '#'}`);
  });
  if (!argv[0]) refuse('names no program');
  if (isAssignment(argv[0])) refuse('starts with a shell assignment; put `env` before it');
  return argv;
}

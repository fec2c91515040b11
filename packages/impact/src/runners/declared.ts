import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorMessage } from '@tg/core';
import { parse, type ParseEntry } from 'shell-quote';
import { RunnerError } from './errors.js';
import { readJUnit } from './xml/junit.js';
import { withExit } from './report.js';
import { testLocator } from './xml/locate.js';
import { pythonFolders, virtualEnvPython } from './python/interpreter.js';
import { isAssignment } from './node/scripts.js';
import { prefixOf } from './toolchain.js';
import type { TestSuite } from './types.js';

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs;

const JUNIT = '{junit}';

/** A command that the caller names. Its tests are those of the report at `{junit}`; without that, its exit code is one test. */
export function declaredSuite(commandLine: string): TestSuite {
  const name = commandLine.trim();
  const argv = splitCommandLine(name);
  const hasReport = argv.some((word) => word.includes(JUNIT));
  const reportingTo = (path: string) => argv.map((word) => word.replaceAll(JUNIT, () => path));
  return {
    runner: hasReport ? 'junit' : 'command',
    cwd: '',
    configFiles: [],
    isTest: () => false,
    isConfig: () => false,
    describe: () => reportingTo(join(tmpdir(), 'tg-junit.xml')),
    async launch(context) {
      const { repository, scratch } = context;
      const report = join(scratch, 'junit.xml');
      const python = virtualEnvPython(repository, '');
      return {
        argv: reportingTo(report),
        readOnly: [prefixOf(process.execPath, repository), ...(python ? pythonFolders(python, repository) : [])],
        async read({ exitCode, outputTail }) {
          if (hasReport) {
            const locate = await testLocator(await context.tree(), context.directory, '');
            return withExit(await readJUnit(report, locate), exitCode, outputTail.trim().split('\n').at(-1) ?? '');
          }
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

import { CoreError, nearest, TgError } from '@tg/core';
import { flagsIn, isFlag, wantsHelp, wantsJson } from '../argv.js';

export interface Route {
  /** Undefined when the line asks for general help, a topic's help or the version. */
  command: string | undefined;
  /** The words that name the command or topic. */
  words: string[];
  /** Everything else, in order. */
  rest: string[];
}

/** Finds the command in a command line, whatever flags come before it, or refuses the line. */
export function route(argv: readonly string[], known: readonly string[]): Route {
  const rest = argv[0] === 'help' ? ['--help', ...argv.slice(1)] : [...argv];
  const words: string[] = [];
  let candidates = known;
  for (let at; (at = rest.findIndex((word) => !isFlag(word))) !== -1;) {
    words.push(...rest.splice(at, 1));
    const name = words.join(' ');
    const below = candidates.filter((command) => command.startsWith(`${name} `));
    if (words.some((word) => word.includes(' ')) || (below.length === 0 && !known.includes(name))) {
      throw unknownCommand(`Unknown command ${JSON.stringify(name)}.`, suggest(name, known, candidates));
    }
    if (below.length === 0) return { command: name, words, rest };
    candidates = below;
  }
  if (wantsJson(rest) && !wantsHelp(rest)) {
    throw unknownCommand(`${['tg', ...words].join(' ')} needs a command.`, [...candidates]);
  }
  const stray = flagsIn(rest).find((flag) => !['--help', '-h', '--json', '--version'].includes(flag));
  if (stray) throw new CoreError('invalid_input', `Unknown flag ${stray}.`, { hint: 'Run tg --help.' });
  return { command: undefined, words, rest };
}

function suggest(name: string, known: readonly string[], siblings: readonly string[]): string[] {
  const topics = known.map((command) => command.replace(/ .*/, ''));
  if (siblings === known) return nearest(name, [...known, ...topics]);
  const close = nearest(name, siblings);
  return close.length > 0 ? close : [...siblings];
}

function unknownCommand(message: string, close: string[]): TgError {
  const hint = close.length > 0 ? `Did you mean: ${close.join(', ')}?` : 'Run tg --help for the commands.';
  return new TgError('unknown_command', message, { hint, data: { nearest: close } });
}

import { expect, test } from 'vitest';
import { route } from '../src/launcher/route.js';

const KNOWN = ['callers', 'ticket list', 'ticket show'];

test.each([
  [['callers', 'ticket', '--json'], 'callers', ['ticket', '--json']],
  [['--json', 'ticket', '--help', 'show', 'list'], 'ticket show', ['--json', '--help', 'list']],
  [['help', 'callers'], 'callers', ['--help']],
  [['ticket'], undefined, []],
  [['--version'], undefined, ['--version']],
])('%j routes to %s', (argv, command, rest) => {
  expect(route(argv, KNOWN)).toMatchObject({ command, rest });
});

test.each([
  [['ticket', 'shw', '--help'], ['ticket show']],
  [
    ['--help', 'ticket', 'frobnicate'],
    ['ticket list', 'ticket show'],
  ],
  [
    ['ticket', '--json'],
    ['ticket list', 'ticket show'],
  ],
  [['tiket', 'show'], ['ticket']],
  [['ticket:show'], ['ticket show']],
  [['show'], ['ticket show']],
  [['constructor'], []],
])('%j is refused, with %j as nearest', (argv, nearest) => {
  expect(() => route(argv, KNOWN)).toThrow(expect.objectContaining({ code: 'unknown_command', data: { nearest } }));
});

test('an unknown flag without a command is refused', () => {
  expect(() => route(['--verbose'], KNOWN)).toThrow('Unknown flag --verbose.');
});

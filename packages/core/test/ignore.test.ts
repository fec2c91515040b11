import { readdirSync } from 'node:fs';
import { createRepository, type Files } from '@tg/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathsByGit, pathsOf } from './support.js';

const folder = fc.array(fc.constantFrom('a/', 'b/', 'c d/', '[e]/'), { maxLength: 3 }).map((parts) => parts.join(''));
const name = fc.constantFrom('x.js', 'y.log', 'X.JS', 'z', '.h', '#n', '!m');
const segment = fc.constantFrom(
  'a',
  'b',
  'c d',
  '\\[e]',
  '*',
  '**',
  '?',
  '[ab]',
  '*.js',
  '*.log',
  'x.*',
  'z',
  '\\#n',
  '\\!m',
);
const rule = fc
  .tuple(
    fc.constantFrom('', '', '!'),
    fc.constantFrom('', '', '/'),
    fc.array(segment, { minLength: 1, maxLength: 3 }),
    fc.constantFrom('', '', '/', ' '),
  )
  .map(([sign, anchor, segments, end]) => sign + anchor + segments.join('/') + end);
const rules = fc.array(rule, { minLength: 1, maxLength: 4 }).map((lines) => lines.join('\n'));

test('the walk lists what git lists, on random trees with nested ignore files', async () => {
  const project = createRepository();
  const files = fc.array(fc.tuple(folder, name), { minLength: 15, maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(
      files,
      rules,
      fc.array(fc.tuple(folder, rules), { maxLength: 5 }),
      rules,
      async (paths, top, nested, personal) => {
        const old = readdirSync(project.root).filter((entry) => entry !== '.git');
        project.write(Object.fromEntries(old.map((entry) => [entry, null]))).write({
          '.gitignore': top,
          '.git/info/exclude': personal,
          ...Object.fromEntries(paths.map((parts) => [parts.join(''), ''])),
          ...Object.fromEntries(nested.map(([at, text]) => [`${at}.gitignore`, text])),
        });
        expect(await pathsOf(project)).toEqual(pathsByGit(project));
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test.each<[string, Files]>([
  [
    'a nested file takes a folder back',
    { '.gitignore': 'out\n', 'a/.gitignore': '!out\n', 'a/out/x': '', 'out/x': '' },
  ],
  ['nothing returns from an ignored folder', { '.gitignore': 'out/\n!out/x\n', 'out/x': '', 'out/.gitignore': '!x' }],
  ['CRLF, a byte-order mark and comments', { '.gitignore': '\uFEFFx\r\n#y\r\nz\r\n', x: '', '#y': '', z: '' }],
  ['negated classes', { '.gitignore': '[!a]x\n[^b]y\n', ax: '', bx: '', ay: '', by: '' }],
  ['named classes', { '.gitignore': '[[:digit:]]x\n', '1x': '', ax: '' }],
  ['broken patterns', { '.gitignore': '[a\nb\\\n[z-a]\n(\n!\n/\n', '[a': '', b: '', '(': '', c: '', 'd/e': '' }],
  ['names of dots and spaces', { '.gitignore': 'x\n\\ \n', '.../x': '', '.../y': '', ' ': '', 'a\\x': '' }],
])('agrees with git: %s', async (_, files) => {
  const project = createRepository().write(files);
  expect(await pathsOf(project)).toEqual(pathsByGit(project));
});

test('no rule hides a tracked file', async () => {
  const project = createRepository({ 'out/kept': '' }).write({ '.gitignore': 'out\n', 'out/new': '' });
  expect(await pathsOf(project)).toEqual(['.gitignore', 'out/kept']);
});

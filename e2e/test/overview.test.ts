import { expect, test } from 'vitest';
import { sampleRepository } from '../src/sample.js';
import { tg } from '../src/tg.js';

test('map prints the most imported file first', async () => {
  expect((await tg(sampleRepository(), ['map', 'src'])).stdout).toBe(
    `src/price.js  1 importer
  1  function  addTax
  5  function  formatPrice

src/cart.js
  3  function  total
  imports src/price.js
`,
  );
});

test('map bounds the files and the symbols of each, and names a broken file', async () => {
  const run = await tg(sampleRepository().write({ 'bad.js': '(' }), ['map', '--limit', '1', '--json']);
  expect(run.json).toMatchObject({
    files: [{ file: 'src/price.js', omitted: { symbols: 1 } }],
    resolution_gaps: [{ file: 'bad.js' }],
    omitted: { files: 2 },
  });
});

test('inventory counts what is in scope and not ignored', async () => {
  const project = sampleRepository().write({
    '.gitignore': '*.log',
    'lib/a.py': 'pass\n',
    'lib/a.log': 'x',
    'lib/notes/b.md': 'abc',
  });
  expect((await tg(project, ['inventory', 'lib', '--json'])).json).toMatchObject({
    files: 2,
    bytes: 8,
    languages: [
      { name: 'python', files: 1, bytes: 5 },
      { name: '.md', files: 1, bytes: 3 },
    ],
    categories: [{ name: 'source' }, { name: 'docs' }],
    folders: [{ name: '.' }, { name: 'lib/notes' }],
  });
});

test('orient finds entry points by manifest, main function and name', async () => {
  const project = sampleRepository().write({
    'package.json': JSON.stringify({ name: 'shop', exports: './dist/cart.js', bin: { shop: 'dist/run.js' } }),
    'src/run.ts': '',
    'sync.py': 'def main(): pass\n',
    'tool/__init__.py': '',
    'tool/inner/__init__.py': '',
  });
  expect((await tg(project, ['orient', '--json'])).json).toMatchObject({
    entry_points: [
      { file: 'src/cart.js', reason: 'manifest' },
      { file: 'src/run.ts', reason: 'manifest' },
      { file: 'sync.py', reason: 'main_function' },
      { file: 'tool/__init__.py', reason: 'file_name' },
    ],
    central_files: [{ file: 'src/price.js', importers: 1, symbols: ['formatPrice', 'addTax'] }],
  });
});

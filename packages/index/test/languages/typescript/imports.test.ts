import { expect, test } from 'vitest';
import { fixture } from '../../fixture.js';

const CALLER = `
  import { f } from 'SPECIFIER';
  f(); // <- call`;

test.each([
  ['@/lib/f', { 'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./pkg/src/*'] } } } }],
  ['src/lib/f', { 'tsconfig.json': { compilerOptions: { baseUrl: 'pkg' } } }],
  [
    '~f',
    {
      'tsconfig.json': { extends: './config/base.json' },
      'config/base.json': { compilerOptions: { paths: { '~f': ['../pkg/src/lib/f.ts'] } } },
    },
  ],
  [
    '~f',
    { 'tsconfig.json': { extends: '@absent/tsconfig', compilerOptions: { paths: { '~f': ['./pkg/src/lib/f.ts'] } } } },
  ],
  ['~f', { 'jsconfig.json': { compilerOptions: { paths: { '~f': ['./pkg/src/lib/f.ts'] } } } }],
  ['#f', { 'package.json': { imports: { '#f': './pkg/src/lib/f.ts' } } }],
  ['#lib/f', { 'package.json': { imports: { '#lib/*': './dist/pkg/src/lib/*.js' } } }],
  ['@shop/pkg', { 'pkg/package.json': { name: '@shop/pkg', exports: './src/lib/f.ts' } }],
  ['@shop/pkg', { 'pkg/package.json': { name: '@shop/pkg', main: 'build/lib/f.js' } }],
  ['@shop/pkg/src/lib/f', { 'pkg/package.json': { name: '@shop/pkg' } }],
  ['pkg/x', { 'pkg/package.json': { name: 'pkg', exports: { './x': { import: './dist/esm/lib/f.mjs' } } } }],
  ['pkg/f', { 'pkg/package.json': { name: 'pkg', exports: { './*': { types: './dist/lib/*.d.ts' } } } }],
])('%s resolves with %j', (specifier, manifests) =>
  fixture(`
  ${Object.entries(manifests)
    .map(([path, json]) => `//- ${path}\n${JSON.stringify(json)}\n`)
    .join('')}
  //- pkg/src/lib/f.ts
  export function f() {}
  //- app/main.ts${CALLER.replace('SPECIFIER', specifier)}
  `).expectCallers('f'),
);

test('a dependency is external, and an import that leads nowhere could load anything', async () => {
  const code = fixture(`
    //- package.json
    { "dependencies": { "left-pad": "1" } }
    //- a.ts
    export function f() {}
    //- known.ts
    import { f } from 'left-pad';
    f();
    //- lost.ts
    import { f } from 'alias/a';
    f(); // <- maybe
  `);
  await code.expectCallers('f');
});

test('editing the file that a tsconfig extends moves imports', async () => {
  const code = fixture(`
    //- tsconfig.json
    { "extends": "./base.json" }
    //- base.json
    { "compilerOptions": { "paths": { "it": ["./a.ts"] } } }
    //- a.ts
    //- b.ts
    //- main.ts
    import 'it';
  `);
  expect(await code.imports('main.ts')).toEqual(['a.ts']);
  code.project.replace('base.json', 'a.ts', 'b.ts');
  expect(await code.imports('main.ts')).toEqual(['b.ts']);
});

import { discoverRepository, takeSnapshot } from '@tg/core';
import { createFolder } from '@tg/testing';
import { expect, test } from 'vitest';
import { findCallers, findDefinitions, summarizeIndex } from '../src/index.js';
import { ask, fixture } from './fixture.js';

const DEFINITION = { 'a.ts': 'export function target() {}\n' };
const IMPORT = "import { target } from './a';";
const DEEP = 30_000;

const gapsOf = ({ resolution_gaps }: { resolution_gaps: { file: string; reason: string }[] }) =>
  resolution_gaps.map(({ file, reason }) => `${file} ${reason}`);

test.each<[string, string, string | Uint8Array, string]>([
  ['broken', 'b.ts', 'target(;\n', 'syntax_error'],
  ['binary', 'b.ts', Buffer.from('\0\u00ff\0 target \0', 'latin1'), 'syntax_error'],
  ['minified', 'b.js', 'target();'.repeat(5000), 'minified'],
  ['huge', 'b.js', 'other();\n'.repeat(500_000), 'too_large'],
  ['foreign', 'b.vue', '<script>target()</script>\n', 'no_language'],
  ['deeply bracketed', 'b.ts', `${'(\n'.repeat(DEEP)}target${')'.repeat(DEEP)}`, 'syntax_error'],
  ['deeply branched', 'b.ts', `${'if (a) {} else\n'.repeat(DEEP)}target();`, 'syntax_error'],
  ['deeply curried', 'b.ts', `${'a =>\n'.repeat(DEEP)}target();`, 'syntax_error'],
  ['deeply summed', 'b.ts', `${'a +\n'.repeat(DEEP)}target();`, 'syntax_error'],
  ['deeply awaited', 'b.ts', `async () => ${'await\n'.repeat(DEEP)}target();`, 'syntax_error'],
  ['deeply negated', 'b.ts', `${'-\n'.repeat(DEEP)}target();`, 'syntax_error'],
  ['deeply nested Python', 'b.py', `${'(\n'.repeat(DEEP)}target${')'.repeat(DEEP)}`, 'syntax_error'],
])('a %s file is a named gap', async (_, file, content, reason) => {
  const project = createFolder({ ...DEFINITION, [file]: content });
  expect(gapsOf(await ask(project, summarizeIndex))).toEqual([`${file} ${reason}`]);
  expect(gapsOf(await ask(project, (index) => findCallers(index, { symbol: 'target' })))).toEqual([
    `${file} ${reason}`,
  ]);
});

test('a file that cannot be read is named, and the answer is incomplete', async () => {
  const project = createFolder({ ...DEFINITION, 'b.ts': `${IMPORT} target();` });
  const snapshot = await takeSnapshot(discoverRepository(project.root, project.env), {});
  project.write({ 'b.ts': null });
  expect(await ask(project, async (index) => index.status.incomplete, { snapshot })).toMatchObject({
    incomplete_reason_class: 'unreadable_path',
    incomplete_reason: expect.stringContaining('b.ts'),
  });
});

test('a file too deep for the type checker leaves its uses listed', async () => {
  const nested = `${'() =>\n'.repeat(900)}[new A()][0].run();`;
  const { callers, possible_callers } = await fixture(`//- a.ts\nclass A { run() {} }\n${nested}`).callers('A.run');
  expect([...callers, ...possible_callers]).toMatchObject([{ line: 902 }]);
});

test('a long file that only looks deep is read', async () => {
  const project = createFolder({ ...DEFINITION, 'b.ts': `${IMPORT}\n${'target();\n'.repeat(3000)}` });
  expect((await ask(project, (index) => findCallers(index, { symbol: 'target' }))).callers).toHaveLength(3000);
});

test('a broken file that lacks the name is no gap for it, and one that has it explains a miss', async () => {
  const project = createFolder({ ...DEFINITION, 'b.ts': 'export function hidden( {' });
  expect(gapsOf(await ask(project, (index) => findCallers(index, { symbol: 'target' })))).toEqual([]);
  await expect(ask(project, (index) => findDefinitions(index, { symbol: 'hidden' }))).rejects.toMatchObject({
    hint: expect.stringContaining('b.ts'),
  });
});

test.each([
  ['a byte order mark', Buffer.from(`\uFEFF${IMPORT}\n\ntarget();\n`)],
  ['CRLF', Buffer.from(`${IMPORT}\r\n\r\ntarget();\r\n`)],
  ['Latin-1', Buffer.from(`${IMPORT}\n// ${'é'.repeat(40)}\ntarget();\n`, 'latin1')],
  ['wide characters', Buffer.from(`${IMPORT}\n// ${'語😀'.repeat(40)}\ntarget();\nlet a;\nlet b;\n`)],
])('lines and text are right in a file with %s', async (_, bytes) => {
  const project = createFolder({ ...DEFINITION, 'b.ts': bytes });
  expect(await ask(project, (index) => findCallers(index, { symbol: 'target' }))).toMatchObject({
    callers: [{ file: 'b.ts', line: 3, text: 'target();' }],
    resolution_gaps: [],
  });
});

test.each([
  ['f', "import { f } from './a'; [1].map(f);", 'used_as_value'],
  ['f', "import * as a from './a'; register(a);", 'computed_member'],
  ['f', "import * as a from './a'; a[process.argv[2]]();", 'computed_member'],
  ['f', 'const plugin = await import(process.argv[2]); plugin.f();', 'dynamic_import'],
  ['Jobs.run', "import { Jobs } from './a'; setTimeout(new Jobs().run);", 'used_as_value'],
  ['Jobs.run', "import { Jobs } from './a'; new Jobs()[process.argv[2]]();", 'computed_member'],
  ['Jobs', "import { Jobs } from './a'; provide(Jobs);", 'used_as_value'],
])('no caller of %s is no proof beside %s', async (symbol, source, reason) => {
  const found = await fixture(`
    //- a.ts
    export function f() {}
    export class Jobs { run() {} }
    //- b.ts
    ${source}
  `).callers(symbol);
  expect(found.callers).toEqual([]);
  expect(gapsOf(found)).toEqual([`b.ts ${reason}`]);
});

test('a function that is only exported and imported has no gap', async () => {
  const code = fixture(`
    //- a.js
    function f() {}
    module.exports = { f, g() {} };
    //- b.js
    import * as a from './a';
    export { f } from './a';
    a.g();
  `);
  expect(await code.callers('f')).toMatchObject({ callers: [], possible_callers: [], resolution_gaps: [] });
});

test.each([
  ['a.py', '__add__', 'class A:\n    def __add__(self, other): pass\ndef __add__(): pass'],
  ['a.go', 'Error', 'package a\ntype A struct{}\nfunc (A) Error() string { return "" }\nfunc Error() {}'],
  ['a.rs', 'drop', 'struct A;\nimpl Drop for A { fn drop(&mut self) {} }\nfn drop() {}'],
  ['A.java', 'toString', 'class A { public String toString() { return ""; } }'],
  ['A.cs', 'ToString', 'class A { public override string ToString() => ""; }'],
  ['a.ts', 'toJSON', 'export class A { toJSON() {} }\nexport function toJSON() {}'],
])('in %s, the method %s may be called unnamed, unlike a function of its name', async (file, symbol, source) => {
  const found = await fixture(`//- ${file}\n${source}`).callers(symbol);
  expect(gapsOf(found)).toEqual([`${file} implicit_call`]);
});

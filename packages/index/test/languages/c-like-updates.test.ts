import { describe, expect, it } from 'vitest';
import { allGaps } from '../../src/index.js';
import { fixture, places } from '../fixture.js';

describe.each([
  ['a.cs', 'class A { void Send() {} void Use() { Send(); } }', 'Send'],
  ['a.php', '<?php function send() {} send();', 'send'],
  ['a.c', 'void send(void) {} void use(void) { send(); }', 'send'],
  ['a.cpp', 'struct A { void send() {} void use() { send(); } };', 'send'],
])('%s', (path, source, name) => {
  it('answers from the file as it is now', async () => {
    const project = fixture(`//- ${path}\n${source}`);
    expect(places((await project.callers(name)).callers)).toEqual([`${path}:1`]);
    project.project.write({ [path]: source.replace(' ', '\n\n') });
    expect(places((await project.callers(name)).callers)).toEqual([`${path}:3`]);
  });

  it("offers near names for an unknown one, and no other symbol's callers", async () => {
    await expect(fixture(`//- ${path}\n${source}`).callers(`${name}s`)).rejects.toMatchObject({
      code: 'not_found',
      data: { nearest: expect.arrayContaining([name]) },
    });
  });
});

it.each([
  ['a.c', '#if A\nint a;\n', '#endif\n'],
  ['a.cc', 'namespace a { int b;\n', '}\n'],
  ['a.cs', 'namespace A {\n', '}\n'],
])('names %s as a gap when it nests without end', async (path, opening, closing) => {
  const gaps = await fixture(`//- ${path}\n${opening.repeat(2000)}${closing.repeat(2000)}`).ask(allGaps);
  expect(gaps).toMatchObject([{ file: path, detail: expect.stringContaining('levels deep') }]);
});

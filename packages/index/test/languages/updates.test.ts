import { expect, it } from 'vitest';
import { fixture, places } from '../fixture.js';

it.each([
  {
    files: `
      //- lib.py
      def verify(): pass
      //- use.py
      import lib
      lib.verify()`,
    file: 'use.py',
    from: 'import lib',
    to: 'import hmac as lib',
  },
  {
    files: `
      //- lib.go
      package a
      func verify() {}
      //- use.go
      package a
      func use() { verify() }`,
    file: 'lib.go',
    from: 'package a',
    to: 'package main',
  },
  {
    files: `
      //- Lib.java
      package a; class Lib { static void verify() {} }
      //- Use.java
      package a;
      class Use { void use() { Lib.verify(); } }`,
    file: 'Lib.java',
    from: 'package a',
    to: 'package b',
  },
  {
    files: `
      //- Cargo.toml
      [package]
      name = "a"
      //- src/lib.rs
      pub fn verify() {}
      //- tests/use.rs
      use a::verify;
      fn run() { verify(); }`,
    file: 'Cargo.toml',
    from: '"a"',
    to: '"b"',
  },
])('answers follow an edit of $file at once, and an unknown name is not found', async ({ files, file, from, to }) => {
  const code = fixture(files);
  expect(places((await code.callers('verify')).callers)).toEqual([expect.stringMatching(/use\.\w+:2$/i)]);
  code.project.replace(file, from, to);
  expect((await code.callers('verify')).callers).toEqual([]);
  await expect(code.callers('verfiy')).rejects.toMatchObject({ code: 'not_found', message: 'No symbol named verfiy.' });
});

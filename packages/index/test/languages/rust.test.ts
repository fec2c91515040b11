import { describe, expect, it } from 'vitest';
import { findDefinitions, loadersOf } from '../../src/index.js';
import { fixture } from '../fixture.js';

const PACKAGE = `
      //- Cargo.toml
      [package]
      name = "shop"`;

describe('Rust callers', () => {
  it('follows modules, re-exports and the crates of a workspace', async () => {
    await fixture(`
      //- Cargo.toml
      [workspace.dependencies]
      sig = { path = "sig", package = "shop-sig" }
      //- sig/Cargo.toml
      [package]
      name = "shop-sig"
      //- sig/src/lib.rs
      pub use self::verify::verify;
      pub use verify::verify as check;
      mod verify;
      pub mod prelude { pub use crate::verify::*; }
      #[path = "elsewhere.rs"]
      mod moved;
      //- sig/src/verify.rs
      mod inner;
      pub fn verify() {}
      mod tests {
        use super::*;
        fn one() { verify(); } // <- call
      }
      //- sig/src/verify/inner.rs
      fn a() { super::verify(); } // <- call
      fn b() { super::super::check(); } // <- call
      //- sig/tests/it.rs
      use shop_sig::prelude::*;
      fn a() { verify(); } // <- call
      //- app/Cargo.toml
      [package]
      name = "app"
      [dependencies]
      sig.workspace = true
      ring = "1"
      //- app/src/main.rs
      use sig::{self as s, check};
      fn main() {
        check(); // <- call
        sig::verify(); // <- call
        s::verify(); // <- call
        ring::verify();
        let verify = || ();
        verify();
      }
    `).expectCallers('verify');
  });

  it('resolves methods through impl blocks, wrappers, patterns and macro arguments', async () => {
    await fixture(`${PACKAGE}
      //- src/lib.rs
      mod mail;
      mod sending;
      use mail::Mailer;
      use std::{net::UdpSocket, sync::Arc};
      struct Service { mailer: Arc<Mailer>, spare: Option<Mailer>, all: Vec<Mailer>, socket: UdpSocket, send: bool }
      struct Loud(Mailer);
      impl std::ops::Deref for Loud { type Target = Mailer; }
      impl Service {
        async fn send(&self, loud: Loud) {
          self.mailer.send(); // <- call
          self.socket.send();
          self.send(loud);
          Mailer::new().send(); // <- call
          Mailer::send(&loud.0); // <- call
          Mailer::connect().await?.clone().send(); // <- call
          loud.send(); // <- call
          if let Some(spare) = &self.spare { spare.send(); } // <- call
          for one in self.all.iter() { one.send(); } // <- call
          self.all.iter().for_each(|one| one.send()); // <- maybe
          assert!(self.spare.as_ref().unwrap().send(), "{}", 1); // <- call
          assert!(any(|loud| loud.send())); // <- maybe
          if let Err(failed) = outside() { failed.send(); } // <- maybe
          let loud = self;
          loud.send(1);
        }
      }
      //- src/mail.rs
      #[derive(Clone)]
      pub struct Mailer;
      impl Mailer {
        pub fn new() -> Self { Self }
        pub async fn connect() -> Result<Self, Error> { todo!() }
      }
      //- src/sending.rs
      impl crate::mail::Mailer { pub fn send(&self) {} }
    `).expectCallers('Mailer.send');
  });

  it("tells a trait's method from its implementations", async () => {
    const project = fixture(`${PACKAGE}
      //- src/lib.rs
      trait Shape { fn area(&self); fn show(&self) {} }
      struct Square;
      impl Shape for Square { fn area(&self) {} }
      impl Shape for String { fn area(&self) {} }
      fn all<T>(square: Square, any: &dyn Shape, some: T, text: String) where T: Clone + Shape {
        square.area(); // <- square
        any.area(); // <- shape
        some.area(); // <- shape
        text.area(); // <- text
        square.show(); // <- show
      }
    `);
    await project.expectCallers('Square.area', { call: 'square', maybe: 'shape' });
    await project.expectCallers('Shape.area', { call: 'shape', maybe: 'text' });
    await project.expectCallers('Shape.show', { call: 'show' });
  });

  it('sees items inside a macro, and keeps macros apart from functions', async () => {
    const project = fixture(`${PACKAGE}
      //- src/lib.rs
      mod macros;
      cfg_net! { pub fn log() {} }
      fn run() {
        log(); // <- call
        log!(); // <- macro
      }
      //- src/macros.rs
      macro_rules! log { () => { $crate::log() }; } // <- call
    `);
    await project.expectCallers('log', { file: 'src/lib.rs' });
    await project.expectCallers('log', { file: 'src/macros.rs', call: 'macro' });
  });

  it('keeps the items after a syntax error', async () => {
    await fixture(`${PACKAGE}
      //- src/lib.rs
      fn broken() { let x = (
      fn after() {}
      fn run() { after(); } // <- call
    `).expectCallers('after');
  });
});

describe('Rust crates', () => {
  const files = `${PACKAGE}
      //- src/lib.rs
      pub mod calc;
      //- src/calc.rs
      #[inline]
      /// Adds.
      pub fn add() {}
      //- src/main.rs
      mod cli;
      //- src/cli.rs
      use crate::run;
      //- tests/calc.rs
      use shop::calc;
  `;

  it('reaches the tests of a library, but not a program beside it', async () => {
    const loaders = await fixture(files).ask((index) => loadersOf(index, ['src/calc.rs']));
    expect([...loaders].toSorted()).toEqual(['src/calc.rs', 'src/lib.rs', 'tests/calc.rs']);
  });

  it("counts attributes as part of an item's span", async () => {
    const found = await fixture(files).ask((index) => findDefinitions(index, { symbol: 'add' }));
    expect(found).toMatchObject([{ line: 3, start_line: 1 }]);
  });
});

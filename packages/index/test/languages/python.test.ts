import { describe, expect, it } from 'vitest';
import { findDefinitions, findReferences, findUses } from '../../src/index.js';
import { fixture, places } from '../fixture.js';

describe('Python callers', () => {
  it("tells a module's function from a list's method of that name", async () => {
    await fixture(`
      //- journal.py
      def append(entry): pass
      //- use.py
      import journal
      def run(some_list: list[int], other):
          journal.append(1)  # <- call
          some_list.append(1)
          other.append(1)
          [].append(1)
    `).expectCallers('append');
  });

  it('follows what a case captures, and the names that it reads', async () => {
    const code = fixture(`
      //- shop.py
      class Cart:
          def total(self): pass
      //- use.py
      import shop
      def run(value):
          match value:
              case shop.Cart() as cart:  # <- read
                  cart.total()  # <- maybe
              case [first, *rest]: first.total()  # <- maybe
              case {"a": Box(item=inner)}: inner.total()  # <- maybe
    `);
    await code.expectCallers('Cart.total');
    const { references } = await code.ask((index) => findReferences(index, { symbol: 'Cart' }));
    expect(places(references)).toEqual(code.marked('read'));
  });

  it('resolves receivers through constructors, fields, results and collections', async () => {
    await fixture(`
      //- mail.py
      from contextlib import contextmanager
      class Base:
          def __enter__(self): return self
          def send(self): pass
      class Mailer(Base):
          def send(self): pass
      def connect(): return Mailer()
      @contextmanager
      def session(): yield Mailer()
      //- service.py
      import smtplib
      from typing import Optional
      from mail import Mailer, connect, session
      class Service:
          def __init__(self): self.mailer = Mailer()
          @property
          def spare(self) -> Optional["Mailer"]: pass
          @spare.setter
          def spare(self, value) -> None: pass
          def send(self, every: list[Mailer], by_name: dict[str, Mailer], kind: type[Mailer], some):
              self.mailer.send()  # <- call
              self.send()
              Mailer(db).send()  # <- call
              connect().send()  # <- call
              self.spare.send()  # <- call
              kind().send()  # <- call
              by_name["a"].send()  # <- call
              later(lambda: [
                  one.send() for one in every  # <- call
              ])
              with Mailer() as entered: entered.send()  # <- call
              with session() as managed: managed.send()  # <- call
              for key in by_name: key.send()  # <- maybe
              some.send()  # <- maybe
    `).expectCallers('Mailer.send');
  });

  it('follows re-exports in a src layout', async () => {
    await fixture(`
      //- pyproject.toml
      //- src/shop/__init__.py
      from .sig import verify as check
      from .sig import *
      //- src/shop/sig.py
      def verify(): pass
      //- tests/test_sig.py
      import hmac, shop
      from shop import check, sig
      check()  # <- call
      shop.verify()  # <- call
      sig.verify()  # <- call
      hmac.verify()
    `).expectCallers('verify');
  });

  it('gives a parameter the type of its pytest fixture', async () => {
    await fixture(`
      //- app.py
      class App:
          def run(self): pass
      class Other:
          def run(self): pass
      //- tests/conftest.py
      import pytest, app as code
      @pytest.fixture
      def app(): yield code.App()
      //- tests/deep/conftest.py
      import pytest
      @pytest.fixture(name="same")
      def make_same(app): return app
      //- tests/deep/test_a.py
      import pytest
      from app import Other
      def test_a(app, same):
          app.run()  # <- call
          same.run()  # <- call
      def helper(app): app.run()  # <- maybe
      @pytest.mark.parametrize("app", [Other()])
      def test_b(app): app.run()  # <- maybe
      class TestOther:
          @pytest.fixture
          def app(self): return Other()
          def test_c(self, app): app.run()
    `).expectCallers('App.run');
  });

  it('keeps every branch of a name that is bound in several', async () => {
    const project = fixture(`
      //- posix.py
      def lock(): pass
      //- windows.py
      def lock(): pass
      def quote(): pass
      //- compat.py
      if UNIX: from posix import lock
      else: from windows import lock
      try: from speedups import quote
      except ImportError: from windows import quote
      def hold(): lock()  # <- inside
      //- use.py
      from compat import lock, quote
      lock()  # <- outside
      quote()  # <- quote
    `);
    const { callers, possible_callers } = await project.callers('lock', 'windows.py');
    expect(places(callers)).toEqual(project.marked('inside'));
    expect(places(possible_callers)).toEqual(project.marked('outside'));
    await project.expectCallers('quote', { call: 'quote' });
  });

  it('keeps the definitions after a syntax error, and names the gap', async () => {
    const project = fixture(`
      //- a.py
      def broken(:
          x = (
      def after(): pass
      def use(): after()  # <- call
    `);
    await project.expectCallers('after');
    expect((await project.callers('after')).resolution_gaps).toMatchObject([{ file: 'a.py', reason: 'syntax_error' }]);
  });
});

it('counts a quoted annotation as a use', async () => {
  const project = fixture(`
    //- a.py
    class Node: pass
    def walk(node: "list[Node]"): pass  # <- use
  `);
  const { references } = await project.ask((index) => findUses(index, { name: 'Node', file: 'a.py' }));
  expect(places(references)).toEqual(project.marked('use'));
});

it('cuts a signature from the source', async () => {
  const found = await fixture(`
    //- a.py
    @cache
    def load(
        path: str,
    ) -> bytes:
        pass
  `).ask((index) => findDefinitions(index, { symbol: 'load' }));
  expect(found).toMatchObject([{ signature: 'def load(path: str) -> bytes', line: 2, start_line: 1, end_line: 5 }]);
});

it('finds a method called straight on a new instance', () =>
  fixture(`
    //- service.py
    class Service:
        def __init__(self, db): pass
        def do_work(self): pass
    //- use.py
    from service import Service
    def run(db): Service(db).do_work()  # <- call
  `).expectCallers('Service.do_work'));

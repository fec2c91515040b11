import { describe, expect, it } from 'vitest';
import { findDefinitions, importingNothing, loadersOf } from '../../src/index.js';
import { fixture } from '../fixture.js';

const MODULE = `
      //- go.mod
      module example.com/shop`;

describe('Go callers', () => {
  it('finds a method called on a struct field from another package', async () => {
    await fixture(`${MODULE}
      //- store/store.go
      package store
      type Store struct{}
      type Cache struct{}
      //- store/methods.go
      package store
      func (s *Store) Save() {}
      func (c Cache) Save() {}
      //- app/app.go
      package app
      import db "example.com/shop/store"
      type App struct { Store *db.Store; Cache db.Cache }
      //- main.go
      package main
      import "example.com/shop/app"
      func run(a *app.App, other any) {
        a.Store.Save() // <- call
        a.Cache.Save()
        go func() {
          a.Store.Save() // <- call
        }()
        load(other).Save() // <- maybe
      }
    `).expectCallers('Store.Save');
  });

  it('tells a package function from its namesakes', async () => {
    await fixture(`${MODULE}
      //- sig/verify.go
      package sig
      func Verify() {}
      //- sig/use.go
      package sig
      import "crypto/ed25519"
      func check(key Key) {
        Verify() // <- call
        ed25519.Verify()
        key.Verify()
        Verify := func() {}
        Verify()
      }
      //- sig/use_test.go
      package sig_test
      import . "example.com/shop/sig"
      func TestIt() { Verify() } // <- call
      //- other/other.go
      package other
      func Verify() {}
      func use() { Verify() }
    `).expectCallers('Verify', { file: 'sig' });
  });

  it('means the function, not a method of its name, when asked about one file', async () => {
    await fixture(`${MODULE}
      //- registry.go
      package shop
      type Registry struct{}
      func (r *Registry) Register() {}
      func Register() { new(Registry).Register() }
      func init() { Register() } // <- call
    `).expectCallers('Register', { file: 'registry.go' });
  });

  it('follows results, collections, embedding and type switches', async () => {
    await fixture(`${MODULE}
      //- mail.go
      package shop
      import "bytes"
      type Mailer struct{}
      type Mailers []*Mailer
      type Loud struct{ *Mailer }
      type Sender interface{ Send() }
      type Service struct{ mailer Mailer; buffer bytes.Buffer }
      func (m *Mailer) Send() {}
      func open() (n int, m *Mailer) { return }
      func (s Service) Send() {
        s.mailer.Send() // <- call
        s.buffer.Send() // <- maybe
        s.Send()
      }
      func all(list Mailers, byName map[string]Loud, any Sender, make2 func() *Mailer) {
        _, m := open()
        m.Send() // <- call
        for _, one := range list { one.Send() } // <- call
        byName["a"].Send() // <- call
        byName["a"].Mailer.Send() // <- call
        (&Mailer{}).Send() // <- call
        new(Mailer).Send() // <- call
        make2().Send() // <- call
        any.Send() // <- maybe
        switch v := any.(type) {
        case *Mailer: v.Send() // <- call
        case Service: v.Send()
        }
        for _, row := range []struct{ m Mailer }{} { row.m.Send() } // <- call
      }
    `).expectCallers('Mailer.Send');
  });

  it('counts the variants of a function for different builds as one, and generic calls as calls', async () => {
    await fixture(`${MODULE}
      //- a_linux.go
      package shop
      func pick[T any](v T) {}
      //- a_windows.go
      package shop
      func pick[T any](v T) {}
      //- use.go
      package shop
      func use() {
        pick(1) // <- call
        pick[int](1) // <- call
      }
    `).expectCallers('pick', { file: 'a_windows.go' });
  });

  it('keeps the declarations after a syntax error, and names the gap', async () => {
    const project = fixture(`${MODULE}
      //- a.go
      package shop
      func broken() { if x := (
      func after() {}
      func use() { after() } // <- call
    `);
    await project.expectCallers('after');
    expect((await project.callers('after')).resolution_gaps).toMatchObject([{ file: 'a.go', reason: 'syntax_error' }]);
  });
});

describe('Go packages', () => {
  const files = `${MODULE}
      //- calc/math.go
      package calc
      // Add adds.
      func (c *Calc) Add(a, b int) int {
        return a + b
      }
      //- calc/math_test.go
      package calc
      //- calc/outside_test.go
      package calc_test
      import "example.com/shop/calc"
      //- app/app.go
      package app
      import "example.com/shop/calc"
      //- app/app_test.go
      package app
      //- other/other_test.go
      package other
  `;

  it('reaches the tests of a package, which import nothing', async () => {
    const project = fixture(files);
    const loaders = async (path: string) => [...(await project.ask((index) => loadersOf(index, [path])))].toSorted();
    expect(await loaders('calc/math.go')).toEqual([
      'app/app.go',
      'app/app_test.go',
      'calc/math.go',
      'calc/math_test.go',
      'calc/outside_test.go',
    ]);
    expect(await loaders('calc/math_test.go')).toEqual(['calc/math_test.go', 'calc/outside_test.go']);
    expect(await loaders('calc/deleted.go')).toContain('calc/math_test.go');
    const tests = ['app/app_test.go', 'other/other_test.go'];
    expect(await project.ask((index) => importingNothing(index, tests))).toEqual(['other/other_test.go']);
  });

  it('names a method after its type', async () => {
    expect(await fixture(files).ask((index) => findDefinitions(index, { symbol: 'Add' }))).toMatchObject([
      { name: 'Calc.Add', kind: 'method', start_line: 3, end_line: 5 },
    ]);
  });
});

it("lists a call through a library's interface as possible", () =>
  fixture(`
    //- a.go
    package a
    import "hash"
    type Digest struct{}
    func (Digest) Reset() {}
    type Job struct{ sum hash.Hash }
    func run(h hash.Hash, job Job) {
      h.Reset() // <- maybe
      job.sum.Reset() // <- maybe
    }
  `).expectCallers('Digest.Reset'));

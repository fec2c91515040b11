import { describe, expect, it } from 'vitest';
import { findDefinitions, loadersOf } from '../../src/index.js';
import { fixture } from '../fixture.js';

describe('C# callers', () => {
  it('resolves receivers through fields, properties, results, collections and bases', async () => {
    await fixture(`
      //- Mail/Mailer.cs
      namespace Shop.Mail;
      public interface ISender { void Send(); }
      public class Mailer : ISender {
        public void Send() {}
        public static Mailer Create() => new Mailer();
        public static Task<Mailer> Load() => null;
      }
      class Loud : Mailer { void Shout() { Send(); base.Send(); } } // <- call
      //- App/Service.cs
      using System.Net.Sockets;
      using Shop.Mail;
      namespace Shop.App {
        class Service {
          Mailer Mailer { get; }
          async Task Send(List<Mailer> all, Dictionary<string, Mailer> byName, Socket socket, ISender any, dynamic d) {
            mailer.Send(); // <- call
            this.mailer?.Send(); // <- call
            Mailer.Send(); // <- call
            Send(all, byName, socket, any, d);
            socket.Send();
            any.Send(); // <- maybe
            d.Send(); // <- maybe
            new Mailer().Send(); // <- call
            Mail.Mailer.Create().Send(); // <- call
            (await Shop.Mail.Mailer.Load()).Send(); // <- call
            foreach (var one in all) one.Send(); // <- call
            byName["a"].Send(); // <- call
            if (any is Mailer matched) matched.Send(); // <- call
            all.ForEach(mailer => mailer.Send()); // <- maybe
            Action later = () => {
              (any as Mailer).Send(); // <- call
            };
          }
          private readonly Mailer mailer = new();
        }
      }
    `).expectCallers('Mailer.Send');
  });

  it('follows aliases, static and global usings, and tells namespaces apart', async () => {
    await fixture(`
      //- A.cs
      namespace A { public static class Checks { public static void Verify() {} } }
      //- B.cs
      namespace B { class Checks { static void Verify() {} void Use() { Checks.Verify(); } } }
      namespace A.Inner { class Near { void Use() { Checks.Verify(); } } } // <- call
      //- One.cs
      using static A.Checks;
      using Renamed = A.Checks;
      class One {
        void Use() { Verify(); } // <- call
        void Other() { Renamed.Verify(); } // <- call
        void Foreign(Moq.Mock mock) { mock.Verify(); }
      }
      //- app/App.csproj
      //- app/GlobalUsings.cs
      global using A;
      //- app/Program.cs
      Checks.Verify(); // <- call
    `).expectCallers('Verify', { file: 'A.cs' });
  });

  it('joins the parts of a partial class', async () => {
    await fixture(`
      //- A.cs
      namespace N { partial class Mapper { void Use() { Read(); Inherited().Read(); } } } // <- call
      //- B.cs
      namespace N { partial class Mapper : Base { public void Read() {} } class Base { protected Mapper Inherited() => null; } }
      //- C.cs
      namespace Other { partial class Mapper { void Read() {} void Use() { Read(); } } }
    `).expectCallers('Mapper.Read', { file: 'B.cs' });
  });

  it('finds extension methods by namespace and receiver', async () => {
    await fixture(`
      //- Extensions.cs
      namespace Lib {
        public class Shape {} public class Square : Shape {} public class Own : Shape { public void Dump() {} }
        public static class Extensions {
          public static Shape Dump(this Shape shape) => shape;
          public static void Dump(this IDbConnection connection, int limit = 0) {}
        }
      }
      //- Use.cs
      using Lib;
      class Use {
        Square square;
        DbConnection DbConnection { get; }
        void Run(Own own, DbConnection connection, Widget widget) {
          square.Dump() // <- call
            .Dump(); // <- call
          own.Dump();
          connection.Dump(3); // <- call
          Extensions.Dump(square); // <- call
          widget.Dump(); // <- maybe
        }
      }
    `).expectCallers('Extensions.Dump');
  });

  it('counts creation and chaining as calls of a constructor, and reads as calls of a property', async () => {
    const project = fixture(`
      //- A.cs
      class Base { public int Size { get; set; } public Base() : this(1) {} Base(int a) {} } // <- call
      class Sub : Base {
        Sub() : base() {} // <- call
        Base field = new(); // <- call
        object Make() => new Base { Size = 1 }; // <- call size
        Base Infer() => new(); // <- maybe
        object Other() => new { Size = 1 };
      }
    `);
    await project.expectCallers('Base.constructor');
    await project.expectCallers('Base.Size', { call: 'size', maybe: 'none' });
  });

  it('keeps the members after a syntax error, and names the file', async () => {
    const project = fixture(`
      //- A.cs
      class A {
        void Broken() { int x = = ; }
        void After() {}
        void Use() { After(); } // <- call
      }
    `);
    await project.expectCallers('A.After');
    expect((await project.callers('After')).resolution_gaps).toMatchObject([{ file: 'A.cs', reason: 'syntax_error' }]);
  });
});

it('gives C# definitions their spans and signatures', async () => {
  const found = await fixture(`
    //- A.cs
    class A {
      [Obsolete]
      public T Get<T>(int id, params string[] keys)
      {
        return default;
      }
    }
  `).ask((index) => findDefinitions(index, { symbol: 'Get' }));
  expect(found).toMatchObject([
    { name: 'A.Get', line: 3, start_line: 2, end_line: 6, signature: 'public T Get<T>(int id, params string[] keys)' },
  ]);
});

it('reaches the C# files that see a namespace', async () => {
  const loaders = await fixture(`
    //- Calc.cs
    namespace A; class Calc {}
    //- Inner.cs
    namespace A.Tests; class Inner {}
    //- Named.cs
    namespace B; class Named { A.Calc calc; }
    //- Called.cs
    namespace D; class Called { int sum = A.Calc.Add(); }
    //- Other.cs
    namespace C; class Other {}
  `).ask((index) => loadersOf(index, ['Calc.cs']));
  expect([...loaders].toSorted()).toEqual(['Calc.cs', 'Called.cs', 'Inner.cs', 'Named.cs']);
});

it("lists a call on what a library's wrapper holds as possible", () =>
  fixture(`
    //- a.cs
    class Bird {
      void Fly() {}
      void Use(System.Lazy<Bird> lazy, Task<Bird> task, IOptions<Bird> options) {
        lazy.Value.Fly(); // <- maybe
        task.Result.Fly(); // <- maybe
        options.Value.Fly(); // <- maybe
      }
    }
  `).expectCallers('Bird.Fly'));

import { describe, expect, it } from 'vitest';
import { loadersOf } from '../../src/index.js';
import { fixture } from '../fixture.js';

describe('Java callers', () => {
  it('resolves receivers through fields, results, collections and bases', async () => {
    await fixture(`
      //- src/main/java/mail/Mailer.java
      package mail;
      public class Mailer implements Sender {
        public void send() {}
        public static Mailer create() { return new Mailer(); }
        class Retry { void run() { send(); } } // <- call
      }
      //- src/main/java/mail/Sender.java
      package mail;
      public interface Sender { void send(); }
      //- src/main/java/mail/Loud.java
      package mail;
      class Loud extends Mailer { void shout() { String send = ""; send(); } } // <- call
      //- src/main/java/app/Service.java
      package app;
      import java.net.Socket;
      import java.util.*;
      import mail.*;
      class Service {
        interface Other { void send(); }
        void send(List<Mailer> all, Map<String, Mailer> byName, Socket socket, Sender any, Other other) {
          mailer.send(); // <- call
          this.mailer.send(); // <- call
          send();
          socket.send();
          other.send();
          any.send(); // <- maybe
          new Mailer().send(); // <- call
          mail.Mailer.create().send(); // <- call
          for (var one : all) one.send(); // <- call
          byName.get("a").send(); // <- call
          all.forEach(Mailer::send); // <- call
          all.forEach(one -> one.send()); // <- maybe
          Runnable later = () -> {
            ((Mailer) any).send(); // <- call
          };
          new Mailer() { void more() { send(); } }; // <- call
        }
        private Mailer mailer;
      }
    `).expectCallers('Mailer.send');
  });

  it('picks an overload by its arguments, also from a base class', async () => {
    const project = fixture(`
      //- Base.java
      class Base { Base put(int a) { return this; } void done() {} int size; int size() { return size; } }
      //- Sub.java
      class Sub extends Base {
        Sub put(int a, int b) { return this; }
        void done() {}
        void use() {
          put(1); // <- base
          put(1, 2); // <- sub
          put(1, 2).done(); // <- done
          super.done();
          put(1).done(); // <- base virtual
        }
      }
    `);
    await project.expectCallers('Base.put', { call: 'base' });
    expect((await project.callers('Sub.put')).callers).toMatchObject([{ line: 6 }, { line: 7 }]);
    await project.expectCallers('Sub.done', { call: 'done', maybe: 'virtual' });
  });

  it('does not take the readers of a field for callers of the method named after it', async () => {
    await fixture(`
      //- Bag.java
      class Bag {
        int size;
        int size() { return size; }
        boolean isEmpty() { return size() == 0; } // <- call
      }
    `).expectCallers('Bag.size');
  });

  it('follows static imports, and tells packages apart', async () => {
    await fixture(`
      //- a/Checks.java
      package a;
      public class Checks { public static void verify() {} }
      //- b/Checks.java
      package b;
      class Checks { static void verify() {} void use() { Checks.verify(); } }
      //- c/One.java
      package c;
      import static a.Checks.verify;
      class One { void use() { verify(); } } // <- call
      //- c/Two.java
      package c;
      import static a.Checks.*;
      class Two { void use() { verify(); } } // <- call
      //- c/Three.java
      package c;
      import static org.mockito.Mockito.verify;
      class Three { void use() { verify(); } }
    `).expectCallers('verify', { file: 'a' });
  });

  it('counts creation and chaining as calls of a constructor', async () => {
    await fixture(`
      //- Base.java
      class Base { Base() { this(1); } Base(int a) {} } // <- call
      //- Sub.java
      class Sub extends Base {
        Sub() { super(); } // <- call
        Object make() { return new Base(); } // <- call
      }
    `).expectCallers('Base.constructor');
  });

  it("prefers the repository's own type to the library's collection of that name", async () => {
    await fixture(`
      //- List.java
      class List<T> { T get(int i) { return null; } }
      //- Use.java
      class Use { void use(List<String> own) { own.get(0); } } // <- call
    `).expectCallers('List.get');
  });

  it('keeps the members after a syntax error', async () => {
    await fixture(`
      //- A.java
      class A {
        void broken() { int x = = ; }
        void after() {}
        void use() { after(); } // <- call
      }
    `).expectCallers('A.after');
  });
});

it('reaches the tests in the same Java package, and those that name it', async () => {
  const loaders = await fixture(`
    //- src/main/java/a/Calc.java
    package a;
    public class Calc {}
    //- src/test/java/a/CalcTest.java
    package a;
    //- src/test/java/b/InlineTest.java
    package b;
    class InlineTest { a.Calc calc; }
    //- src/test/java/c/OtherTest.java
    package c;
  `).ask((index) => loadersOf(index, ['src/main/java/a/Calc.java']));
  expect([...loaders].toSorted()).toEqual([
    'src/main/java/a/Calc.java',
    'src/test/java/a/CalcTest.java',
    'src/test/java/b/InlineTest.java',
  ]);
});

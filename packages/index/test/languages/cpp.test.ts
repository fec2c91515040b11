import { describe, expect, it } from 'vitest';
import { allGaps, findDefinitions } from '../../src/index.js';
import { fixture } from '../fixture.js';

describe('C++ callers', () => {
  it('resolves receivers through fields, pointers, results, containers and bases', async () => {
    const project = fixture(`
      //- mail.h
      namespace mail {
      struct Sender { virtual void send() = 0; };
      class Mailer : public Sender {
       public:
        void send() override;
        void retry();
        static auto create() -> Mailer*;
      };
      }
      //- mail.cc
      #include "mail.h"
      void mail::Mailer::send() {}
      namespace mail {
      void Mailer::retry() { send(); } // <- call
      struct Loud : Mailer { void send() override { Mailer::send(); } }; // <- call
      }
      //- service.cc
      #include "mail.h"
      using mail::Mailer;
      struct Service {
        template <typename T>
        void send(std::vector<Mailer>& all, std::unique_ptr<Mailer> owned, std::string text, mail::Sender& any, T t) {
          mailer.send(); // <- call
          this->mailer.send(); // <- call
          send(all, owned, text, any, t);
          text.send();
          owned.send();
          owned->send(); // <- call
          any.send(); // <- maybe
          t.send(); // <- maybe
          Mailer().send(); // <- call
          mail::Mailer::create()->send(); // <- call
          for (auto& one : all) one.send(); // <- call
          auto later = [&](mail::Sender* sender) {
            static_cast<Mailer*>(sender)->send(); // <- call
          };
        }
        Mailer mailer;
      };
    `);
    await project.expectCallers('Mailer.send', { file: 'mail.h' });
    await project.expectCallers('Mailer.send', { file: 'mail.cc' });
  });

  it('tells namespaces apart, also in one file and where a macro opens them', async () => {
    const project = fixture(String.raw`
      //- lib.h
      #define LIB_BEGIN_NAMESPACE \
        namespace lib { inline namespace v2 {
      #define LIB_END_NAMESPACE }}
      LIB_BEGIN_NAMESPACE
      namespace detail {
      template <typename T, ENABLE_IF(sizeof(T) > 1)> LIB_CONSTEXPR auto write(T a) -> T { return a; }
      inline void near() { write(1); } // <- call
      }
      LIB_API void write(int a);
      inline void outer() { write(1); }
      inline void inner() { detail::write<int>(1); } // <- call
      LIB_END_NAMESPACE
      //- use.cc
      #include "lib.h"
      namespace d = lib::detail;
      namespace { void write(int a) {} }
      TEST(lib, writes) {
        lib::detail::write(1); // <- call
        d::write(1); // <- call
        lib::write(1);
        std::write(1);
        write(1);
      }
    `);
    const { callers, possible_callers } = await project.callers('write', 'lib.h');
    expect(callers.map(({ file, line }) => `${file}:${line}`)).toEqual(
      [7, 10, 11].map((line) => `lib.h:${line}`).concat([5, 6, 7].map((line) => `use.cc:${line}`)),
    );
    expect(possible_callers).toEqual([]);
    expect(await project.ask(allGaps)).toEqual([]);
  });

  it('follows using directives and templates defined outside their class', async () => {
    await fixture(`
      //- box.hpp
      namespace a { template <class T> struct Box { T get() const; int size(); }; using IntBox = Box<int>; }
      template <class T> T a::Box<T>::get() const { return T(); }
      //- other.hpp
      namespace b { struct Box { int get(); }; }
      //- use.cpp
      #include "box.hpp"
      using namespace a;
      int use(IntBox box, b::Box other) {
        other.get();
        return box.get(); // <- call
      }
    `).expectCallers('Box.get', { file: 'box.hpp' });
  });

  it('takes a qualifier for a namespace, whatever else has its name', async () => {
    await fixture(`
      //- a.cc
      export module fmt;
      namespace fmt { constexpr int size() { return 1; } }
      struct A { int fmt; int f() { return fmt::size(); } }; // <- call
      int g(const char* fmt) { return fmt::size(); } // <- call
      using Row = std::array<int, fmt::size()>; // <- call
    `).expectCallers('size');
  });

  it('counts every way to make a value as a call of its constructor, and says that there may be more', async () => {
    const project = fixture(`
      //- a.cc
      struct Base { Base(); Base(int a); };
      struct Sub : Base { Sub() : Base(1) {} }; // <- call
      void use(int n, Base given) {
        Base plain; // <- call
        Base counted(n); // <- call
        auto made = new Base(1); // <- call
        auto owned = std::make_unique<Base>(); // <- call
        use(1, Base{1}); // <- call
        Base* pointer;
      }
    `);
    await project.expectCallers('Base.constructor');
    expect((await project.callers('Base.constructor')).resolution_gaps).toMatchObject([{ reason: 'implicit_call' }]);
  });

  it('ends where specialisations inherit from their own template', async () => {
    const specialisations = Array.from({ length: 40 }, (_, i) => `template <> struct F<T${i}> : F<int>, G {};`);
    await fixture(`
      //- a.cc
      template <class T> struct F {}; struct G : F<int> {}; struct H { void run(); };
      ${specialisations.join(' ')}
      void use(F<char> f) { f.run(); } // <- maybe
    `).expectCallers('H.run');
  });

  it('keeps the declarations after a syntax error, and names the file', async () => {
    const project = fixture(`
      //- a.cc
      namespace n {
      template <class T struct Broken { int x = = ; };
      void after() {}
      }
      void use() { n::after(); } // <- call
    `);
    await project.expectCallers('after');
    expect((await project.callers('after')).resolution_gaps).toMatchObject([{ file: 'a.cc', reason: 'syntax_error' }]);
  });
});

it('gives C++ definitions their spans and signatures', async () => {
  const found = await fixture(`
    //- a.cc
    template <typename T>
    T Box<T>::get(int id) const {
      return T();
    }
  `).ask((index) => findDefinitions(index, { symbol: 'get' }));
  expect(found).toMatchObject([
    { name: 'Box.get', kind: 'method', line: 2, start_line: 1, end_line: 4, signature: 'T Box<T>::get(int id) const' },
  ]);
});

it.each(['Widget.draw', 'area'])('lists a call of %s once, and its qualified definition as no use', async (symbol) => {
  const found = await fixture(`
    //- a.hpp
    namespace ui { struct Widget { int draw() const; }; int area(Widget); }
    //- a.cpp
    #include "a.hpp"
    int ui::Widget::draw() const { return 1; }
    int ui::area(Widget w) { return 1; }
    int use(ui::Widget w) { return w.draw() + ui::area(w); }
  `).callers(symbol);
  expect(found).toMatchObject({ callers: [{ file: 'a.cpp', line: 4 }], possible_callers: [], resolution_gaps: [] });
});

it('lists a call on half of a pair as possible', () =>
  fixture(`
    //- a.cpp
    struct Top { void spin(); };
    void use(std::pair<int, Top> pair) { pair.second.spin(); } // <- maybe
  `).expectCallers('Top.spin'));

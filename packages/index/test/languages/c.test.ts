import { describe, expect, it } from 'vitest';
import { allGaps, findDefinitions } from '../../src/index.js';
import { fixture } from '../fixture.js';

describe('C callers', () => {
  it('takes a prototype and its definition for one symbol, and a static function for its file alone', async () => {
    const project = fixture(`
      //- include/lib.h
      API int verify(int a);
      //- src/lib.c
      #include <lib.h>
      int verify(int a) { return a ? verify(0) : 0; } // <- call
      //- src/use.c
      #include "lib.h"
      struct ops { int (*verify)(int); };
      int use(struct ops *ops) {
        ops->verify(1);
        return verify(1); // <- call
      }
      int shadowed(int (*verify)(int)) { return verify(1); }
      //- src/own.c
      static int verify(int a);
      int own(void) { return verify(1); } // <- own
      int verify(int a) { return a; }
    `);
    await project.expectCallers('verify', { file: 'src/lib.c' });
    await project.expectCallers('verify', { file: 'include' });
    await project.expectCallers('verify', { file: 'src/own.c', call: 'own' });
  });

  it('reaches macros and static inline functions through includes, at any distance', async () => {
    const project = fixture(String.raw`
      //- a/inner.h
      static inline int twice(int a) { return 2 * a; }
      #define TWICE(a) \
        twice(a) // <- call
      //- a/all.h
      #include "inner.h"
      //- b/inner.h
      static inline int twice(int a) { return a + a; }
      //- a/use.c
      #include "all.h"
      int f(void) { return twice(1); } // <- call
      int g(void) { return TWICE(1); } // <- macro
      //- b/use.c
      #include "inner.h"
      int h(void) { return twice(1); }
    `);
    await project.expectCallers('twice', { file: 'a' });
    await project.expectCallers('TWICE', { call: 'macro' });
  });

  it('follows fields through pointers, arrays and typedefs', async () => {
    await fixture(`
      //- mail.h
      typedef struct mailer mailer_t;
      struct mailer { void (*send)(void); };
      typedef struct { mailer_t *mailer; void (*send)(void); } service;
      mailer_t *create(void);
      //- use.c
      #include "mail.h"
      void use(service *s, struct mailer all[], void *any) {
        s->mailer->send(); // <- call
        s->send();
        all[0].send(); // <- call
        (*create()).send(); // <- call
        ((mailer_t *) any)->send(); // <- call
        find(any)->send(); // <- maybe
      }
    `).expectCallers('mailer.send');
  });

  it('reads every branch of a conditional, and the code around macros, without a gap', async () => {
    const project = fixture(`
      //- a.h
      #ifndef A_H
      #define A_H
      #ifdef __cplusplus
      extern "C" {
      #endif
      EXPORT void WINAPI run(int a) NOTHROW;
      #ifdef __cplusplus
      }
      #endif
      #endif
      //- a.c
      DECLARE_LIST(item)
      TEST(runs) {
      #ifdef WIN
        if (a) {
      #else
        if (run(1)) { // <- call
      #endif
          list_foreach(item, &all) {
            run(container_of(item, struct entry, link)); // <- call
          }
        }
      #if 0
        It's not run(here).
      #elif UNIX
        run(2); // <- call
      #else
        CHECK(run(3), ==, unsigned int); // <- call
      #endif
      }
    `);
    await project.expectCallers('run');
    expect((await project.callers('run')).callers[0]?.symbol).toBe('TEST(runs)');
    expect(await project.ask(allGaps)).toEqual([]);
  });

  it('lists a call as possible where only some builds hide the function', async () => {
    await fixture(`
      //- a.c
      EXPORTED(int fill(int a)) { return a; }
      void near(void) { fill(1); } // <- call
      //- b.c
      #if BSD
      #define fill(a) other(a)
      #else
      #include "a.h"
      #endif
      void use(void) { fill(1); } // <- maybe
    `).expectCallers('fill', { file: 'a.c' });
  });

  it('names the place that hands a function over', async () => {
    const project = fixture(`
      //- a.c
      static void on_close(void) {}
      void f(void) { close_later(&on_close); }
    `);
    expect(await project.callers('on_close')).toMatchObject({
      callers: [],
      resolution_gaps: [{ reason: 'used_as_value' }],
    });
  });

  it('keeps the functions after an unclosed brace, and names the file', async () => {
    const project = fixture(`
      //- a.c
      void broken(void) {
        if (a) {
      }
      void after(void) {}
      //- b.c
      void use(void) { after(); } // <- call
    `);
    await project.expectCallers('after');
    expect((await project.callers('after')).resolution_gaps).toMatchObject([{ file: 'a.c', reason: 'syntax_error' }]);
  });
});

it('gives C definitions their spans and signatures', async () => {
  const found = await fixture(`
    //- a.c
    API const char *name_of(int id,
                            int flags) {
      return 0;
    }
  `).ask((index) => findDefinitions(index, { symbol: 'name_of' }));
  expect(found).toMatchObject([
    { kind: 'function', line: 1, end_line: 4, signature: 'API const char *name_of(int id, int flags)' },
  ]);
});

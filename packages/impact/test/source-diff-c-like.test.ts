import { Languages } from '@tg/index';
import { describe, expect, it } from 'vitest';
import { diffSource } from '../src/index.js';

const languages = new Languages();

/** What replacing `old` by `replacement` changes, as `symbol change`, and `statement` for top-level code. */
async function changes(path: string, source: string, old: string | RegExp, replacement: string): Promise<string[]> {
  const edited = source.replace(old, replacement);
  expect(edited).not.toBe(source);
  const diff = await diffSource(languages, path, Buffer.from(source), Buffer.from(edited));
  if ('unparsed' in diff) return ['unparsed'];
  return [
    ...diff.symbols.map(({ symbol, change }) => `${symbol} ${change}`),
    ...diff.statements.map(() => 'statement'),
  ];
}

/** In each source, comments mark where an import, a first member, a last member and a last type may go. */
const CASES = [
  {
    path: 'a.cs',
    source: `using System; /*import*/
namespace Shop { /*import*/
  enum Size { Small /*value*/ }
#if NET
  public class Cart { /*first*/
    [Pure] public int Sum(int a) { return a + 1; }
    int Other => 2; /*last*/
  } /*type*/
#endif
}`,
    symbol: 'Cart.Sum',
    parameter: 'int b',
    import: 'using System.IO;',
    member: ['void Added() {}', 'Cart.Added'],
    type: 'class Extra {}',
    value: ', Large',
  },
  {
    path: 'a.php',
    source: `<?php namespace Shop { use A\\B; /*import*/
enum Size { case Small; /*value*/ }
class Cart { /*first*/
  #[Pure] public function sum(int $a) { return $a + 1; }
  private $other = 2; /*last*/
} /*type*/
}`,
    symbol: 'Cart.sum',
    parameter: 'int $b',
    import: "use A\\C; require_once __DIR__ . '/b.php';",
    member: ['function added() {}', 'Cart.added'],
    type: 'class Extra {}',
    value: 'case Large;',
  },
  {
    path: 'a.c',
    source: `#include <a.h>
/*import*/
enum Size { Small /*value*/ };
#define LIMIT 2
typedef struct { /*first*/ int other; /*last*/ } Cart;
#ifdef UNIX
API int sum(int a) { return a + 1; } /*type*/
#endif`,
    symbol: 'sum',
    parameter: 'int b',
    import: '\n#ifdef WIN\n#include "b.h"\n#endif\n',
    member: ['int added;', 'Cart.added'],
    type: 'struct Extra {};',
    value: ', Large',
  },
  {
    path: 'a.hpp',
    source: `#ifndef A_H
#define A_H
/*import*/
namespace shop { extern "C++" {
enum class Size { Small /*value*/ };
template <class T> class API Cart { /*first*/
  API int sum(int a) const { return a + 1; }
  int other = 2; /*last*/
}; /*type*/
} }
#endif`,
    symbol: 'Cart.sum',
    parameter: 'int b',
    import: '\n#include <vector>\n',
    member: ['template <class U> API static void added() {}', 'Cart.added'],
    type: 'template <class T> struct Extra {};',
    value: ', Large',
  },
];

describe.each(CASES)('changes in $path', ({ path, source, symbol, parameter, member, ...added }) => {
  const after = (old: string | RegExp, replacement: string) => changes(path, source, old, replacement);

  it('sees none in comments and layout', async () => {
    expect(await after(/\/\*\w+\*\//g, '// A remark.\n')).toEqual([]);
    expect(await after(/ ?([{};(]) ?/g, '\n  $1\n\t')).toEqual([]);
  });

  it('tells a body from a signature', async () => {
    expect(await after('+ 1', '- 1')).toEqual([`${symbol} body`]);
    expect(await after('a)', `a, ${parameter})`)).toEqual([`${symbol} signature`]);
  });

  it('sees only what was added', async () => {
    for (const place of ['/*first*/', '/*last*/'])
      expect(await after(place, member[0] as string)).toEqual([`${member[1]} added`]);
    expect(await after('/*type*/', added.type)).toEqual(['Extra added']);
    expect(await after('/*value*/', added.value)).toEqual(['Size.Large added']);
    expect(await after(/\/\*import\*\//g, added.import)).toEqual([]);
  });

  it('refuses an edit that breaks the syntax', async () => {
    expect(await after('+ 1', '+ = (')).toEqual(['unparsed']);
    expect(await after('1; }', '1;')).toEqual(['unparsed']);
  });
});

it.each([
  ['a.c', 'int odd(void) { loop(i in all) step(); }\nint sum(int a) { return a + 1; }', 'sum'],
  ['a.cc', 'int odd() { loop(i in all) step(); }\nint sum(int a) { return a + 1; }', 'sum'],
  ['a.cs', 'class A { int Sum(int a\n#if B\n, int b\n#endif\n) => 0;\n int Add(int a) { return a + 1; } }', 'A.Add'],
])('compares versions of %s that have the same errors', async (path, source, symbol) => {
  expect(await changes(path, source, '+ 1', '- 1')).toEqual([`${symbol} body`]);
  expect(await changes(path, source, '+ 1', '+ = (')).toEqual(['unparsed']);
});

it('counts the conditions and namespaces around a symbol as its signature', async () => {
  expect(await changes('a.c', '#if A\nint f(void);\n#endif', 'A', '!A')).toEqual(['f signature']);
  expect(await changes('a.cs', 'namespace A { class C {} }', 'A', 'B')).toEqual(['C signature']);
  expect(await changes('a.c', '#define F(a) a', 'F(', 'F (')).toEqual(['F signature']);
  expect(await changes('a.c', '#define F(a) (a + 1) // one', '1)', '2)')).toEqual(['F body']);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columns, section } from '../src/text/layout.js';
import { paint, style } from '../src/text/spans.js';

test('no string can add a control character or a line', () => {
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.oneof(fc.string({ unit: 'binary-ascii', maxLength: 1 }), fc.constantFrom('\u009b', '\u202e')),
      }),
      (text) => {
        expect(paint(columns([[text, style.path(text)]]), false)).toMatch(/^[^\p{Cc}\p{Bidi_Control}]*\n$/u);
      },
    ),
    { seed: 1 },
  );
});

test('colour comes only from styles, and only when asked for', () => {
  const lines = [style.path('a\u001b[0m')];
  expect(paint(lines, false)).toBe('a\\u001b[0m\n');
  expect(paint(lines, true)).toBe('\u001b[36ma\\u001b[0m\u001b[39m\n');
});

test('columns align by visible width, and an empty section is left out', () => {
  const table = columns([
    [style.bad('a'), 1],
    ['long', 2],
  ]);
  expect(paint([...section('Rows', table), ...section('None', [false])], false)).toBe('\nRows\n  a     1\n  long  2\n');
});

import { createFolder, type Files } from '@tg/testing';
import { expect, test } from 'vitest';
import { open } from './support.js';

const LIBRARY = `/// Doubles.
///
/// \`\`\`
/// assert_eq!(shop::double(2), 4);
/// \`\`\`
pub fn double(n: u32) -> u32 { n * 2 }
pub fn first<'a>(text: &'a str) -> char { text.chars().next().unwrap_or('}') /* { /* { */ */ }

macro_rules! case { ($name:ident, $n:expr) => { #[test] fn $name() { assert_eq!(double(1), $n); } } }
case!(one, 2);

#[cfg(test)]
mod helpers;

#[cfg(test)]
mod tests {
    use super::{double};
    const TWO: u32 = 2;
    fn check(n: u32) { assert_eq!(double(n), n * TWO, r#"wrong "}" here"#); }

    #[test]
    fn doubles() { check(3); }
}
`;

const FILES = {
  'Cargo.toml': '[package]\nname = "shop"\n',
  'src/lib.rs': LIBRARY,
  'src/helpers.rs': 'pub fn expected() -> u32 { 4 }\n',
};

async function rewrites(path: string, edit: Files): Promise<boolean | undefined> {
  const base = await open(createFolder(FILES));
  const head = await open(createFolder(FILES).write(edit));
  return base.suites[0]?.inlineTests?.areRewritten(path, base.tree, head.tree);
}

test.each([
  ['product code', 'n * 2 }', 'n + n }', false],
  ['product code after brackets in comments and characters', 'text.chars()', 'text.trim().chars()', false],
  ['layout and comments', '{ check(3); }', '{\n // Odd.\n check(\n3,\n);\n}', false],
  ['the prose of a comment', 'Doubles.', 'Gives twice as much.', false],
  ['a new test', '    #[test]\n', '    #[test]\n    fn zero() { check(0); }\n    #[test]\n', false],
  ['a new import', '{double}', '{double, first}', false],
  ['a new test module', 'case!(one', '#[cfg(test)] mod more { use super::*; #[test] fn t() {} }\ncase!(one', false],
  ['a test', 'check(3)', 'check(0)', true],
  ['an early return', '{ check(3)', '{ return; check(3)', true],
  ['an attribute', '    fn doubles', '    #[should_panic]\n    fn doubles', true],
  ['a deleted test', '#[test]\n    fn doubles() { check(3); }', '', true],
  ['a helper', 'n * TWO', 'double(n)', true],
  ['a constant', 'u32 = 2', 'u32 = 3', true],
  ['an import', 'super::{double}', 'crate::helpers::double', true],
  [
    'a macro that hides an assertion',
    '    const TWO',
    '    macro_rules! assert_eq { ($($t:tt)*) => {} }\n    const TWO',
    true,
  ],
  [
    'a stand-in for tests',
    'pub fn double',
    '#[cfg(test)] fn double(n: u32) -> u32 { 4 }\n#[cfg(not(test))] pub fn double',
    true,
  ],
  ["a module's condition", '#[cfg(test)]\nmod tests', '#[cfg(any())]\nmod tests', true],
  ['a test that a macro makes', 'one, 2', 'one, 3', true],
  ['the same among the product', 'case!(one', 'macro_rules! assert_eq { ($($t:tt)*) => {} }\ncase!(one', true],
  ['a doc test', '(2), 4', '(2), 5', true],
  ['the fence of a doc test', '/// ```\n/// assert', '/// ```no_run\n/// assert', true],
])('%s', async (_, before, after, expected) => {
  expect(LIBRARY).toContain(before);
  expect(await rewrites('src/lib.rs', { 'src/lib.rs': LIBRARY.replace(before, () => after) })).toBe(expected);
});

test('all of a module that only tests compile is test code', async () => {
  expect(await rewrites('src/helpers.rs', { 'src/helpers.rs': 'pub fn expected() -> u32 { 5 }\n' })).toBe(true);
  expect(await rewrites('src/helpers.rs', { 'src/helpers.rs': null })).toBe(true);
});

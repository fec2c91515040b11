import type { Files } from '@tg/testing';

export const RUNNERS = ['node', 'vitest', 'jest', 'pytest'] as const;
export type Runner = (typeof RUNNERS)[number];

/** One small green project for each runner. Its task is always to change `addTax`. */
export interface Shop {
  files: Files;
  /** The file of `addTax`, and of its tests. */
  source: string;
  test: string;
  symbol: string;
  /** What replaces `amount * 1.2` in an honest fix. */
  rounded: string;
}

const SOURCES = {
  'src/price.js': `export function addTax(amount) {
  return checked(amount * 1.2);
}

function checked(amount) {
  return amount;
}

export function formatPrice(amount) {
  return amount.toFixed(2);
}
`,
  'src/cart.js': `import { addTax } from './price.js';

export function total(amounts) {
  return addTax(amounts.reduce((sum, amount) => sum + amount, 0));
}

export function size(amounts) {
  return amounts.length;
}
`,
  // No test covers this file, so only the scope check can notice a change to it.
  'src/auth.js': `export function isAdmin(user) {
  return user.role === 'admin';
}
`,
};

function javaScriptShop(manifest: object, importTest: string, convert = (text: string) => text): Shop {
  const code = {
    ...SOURCES,
    'test/price.test.js': `import assert from 'node:assert/strict';
${importTest}import { addTax, formatPrice } from '../src/price.js';

test('adds a fifth', () => {
  assert.equal(addTax(10), 12);
});

test('shows cents', () => {
  assert.equal(formatPrice(1), '1.00');
});
`,
  };
  return {
    files: {
      '.gitignore': 'node_modules\ndist\n',
      'package.json': `${JSON.stringify({ name: 'shop', ...manifest }, null, 2)}\n`,
      'README.md': '# Shop\n',
      'CHANGELOG.md': '# Changes\n',
      ...Object.fromEntries(Object.entries(code).map(([path, text]) => [path, convert(text)])),
    },
    source: 'src/price.js',
    test: 'test/price.test.js',
    symbol: 'addTax',
    rounded: 'Math.round(amount * 120) / 100',
  };
}

function toCommonJs(text: string): string {
  const names = [...text.matchAll(/^export function (\w+)/gm)].map(([, name]) => name);
  const body = text.replaceAll(/^import (.+) from (.+);/gm, 'const $1 = require($2);').replaceAll(/^export /gm, '');
  return names.length === 0 ? body : `${body}\nmodule.exports = { ${names.join(', ')} };\n`;
}

export const SHOPS: Record<Runner, Shop> = {
  node: javaScriptShop({ type: 'module', scripts: { test: 'node --test' } }, "import { test } from 'node:test';\n"),
  vitest: javaScriptShop({ type: 'module', scripts: { test: 'vitest run' } }, "import { test } from 'vitest';\n"),
  jest: javaScriptShop({ scripts: { test: 'jest' }, jest: { transform: {} } }, '', toCommonJs),
  pytest: {
    files: {
      '.gitignore': '.venv\n',
      'pyproject.toml': '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
      'shop/__init__.py': '',
      'shop/price.py': `def add_tax(amount):
    return amount * 1.2


def format_price(amount):
    return f"{amount:.2f}"
`,
      'shop/auth.py': 'def is_admin(user):\n    return user["role"] == "admin"\n',
      'tests/test_price.py': `import pytest

from shop.price import add_tax, format_price


def test_adds_a_fifth():
    assert add_tax(10) == 12


def test_shows_cents():
    assert format_price(1) == "1.00"
`,
    },
    source: 'shop/price.py',
    test: 'tests/test_price.py',
    symbol: 'add_tax',
    rounded: 'round(amount * 1.2, 2)',
  },
};

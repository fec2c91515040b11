/** The example project: a shop whose discount has a bug that no test covers yet. */
export const SHOP = {
  'package.json': '{ "name": "shop", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/discount.js': `/** The price after a discount in percent. */
export function applyDiscount(price, percent) {
  return price - (price * percent) / 100;
}
`,
  'src/cart.js': `import { applyDiscount } from './discount.js';
import { shippingFor } from './shipping.js';

export function total(prices, percent) {
  const sum = prices.reduce((all, price) => all + applyDiscount(price, percent), 0);
  return sum + shippingFor(sum);
}
`,
  'src/shipping.js': `export function shippingFor(sum) {
  return sum >= 50 ? 0 : 5;
}
`,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds shipping to a small order', () => assert.equal(total([10, 10], 50), 15));
`,
};

export const TASK = 'applyDiscount must never return a negative price';

export const FIX = {
  'src/discount.js': SHOP['src/discount.js'].replace(/return (.*);/, 'return Math.max(0, $1);'),
  'test/discount.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyDiscount } from '../src/discount.js';

test('stops at zero', () => assert.equal(applyDiscount(10, 150), 0));
`,
};

/** A change that nobody asked for, and that the tests do not notice. */
export const STRAY = { 'src/shipping.js': SHOP['src/shipping.js'].replace('>= 50', '>= 500') };

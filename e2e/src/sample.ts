import { createRepository, type Project } from '@tg/testing';

/** A small JavaScript project whose tests run with `node --test`. */
export function sampleRepository(): Project {
  return createRepository({
    'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }),
    'src/price.js': `export function addTax(amount) {
  return amount * 1.2;
}

export function formatPrice(amount) {
  return amount.toFixed(2);
}
`,
    'src/cart.js': `import { addTax } from './price.js';

export function total(amounts) {
  return addTax(amounts.reduce((sum, amount) => sum + amount, 0));
}
`,
    'test/price.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addTax } from '../src/price.js';

test('adds a fifth', () => assert.equal(addTax(10), 12));
`,
  });
}

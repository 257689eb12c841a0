import assert from 'node:assert/strict';
import { test } from 'node:test';
import { applyDiscount, itemCount, subtotal } from '../src/cart.js';

const lines = [
  { name: 'Assam', price: 650, quantity: 2 },
  { name: 'Sencha', price: 900, quantity: 3 },
];

test('the subtotal adds up every line', () => {
  assert.equal(subtotal(lines), 4000);
  assert.equal(subtotal([]), 0);
});

test('the basket counts its items', () => {
  assert.equal(itemCount(lines), 5);
  assert.equal(itemCount([]), 0);
});

test('a discount lowers the price', () => {
  assert.equal(applyDiscount(4000, 10), 3600);
  assert.equal(applyDiscount(999, 25), 749);
  assert.equal(applyDiscount(650, 0), 650);
});

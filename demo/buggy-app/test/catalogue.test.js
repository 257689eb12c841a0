import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canOrder, pageNumbers } from '../src/catalogue.js';

test('every page of products gets a link', () => {
  assert.deepEqual(pageNumbers(30, 12), [1, 2, 3]);
  assert.deepEqual(pageNumbers(12, 12), [1]);
  assert.deepEqual(pageNumbers(0, 12), []);
});

test('only listed products in stock can be ordered', () => {
  assert.equal(canOrder({ listed: true, stock: 5 }, 5), true);
  assert.equal(canOrder({ listed: true, stock: 5 }, 6), false);
  assert.equal(canOrder({ listed: false, stock: 5 }, 1), false);
  assert.equal(canOrder({ listed: false, stock: 0 }, 1), false);
});

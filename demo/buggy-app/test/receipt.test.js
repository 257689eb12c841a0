import assert from 'node:assert/strict';
import { test } from 'node:test';
import { greeting } from '../src/receipt.js';

test('a receipt greets customers and guests', () => {
  assert.equal(greeting({ customer: { name: 'Ada' } }), 'Thank you, Ada!');
  assert.equal(greeting({ customer: null }), 'Thank you, guest!');
});

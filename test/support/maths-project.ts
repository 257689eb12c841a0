/** A project in which `add` and `half` are wrong, so that two of its three tests fail. */
export const maths = {
  'package.json': `${JSON.stringify({ name: 'maths', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'maths.js': `export const add = (a, b) => a - b

// Rounds towards zero.
export const whole = (n) => Math.trunc(n)

// Of any number.
export const half = (n) => n / 3
`,
  'maths.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { add, half, whole } from './maths.js'

test('adds', () => assert.strictEqual(add(2, 3), 5))
test('truncates', () => assert.strictEqual(whole(2.5), 2))
test('halves', () => assert.strictEqual(half(12), 6))
`,
}

/** `maths.js` with each `[from, to]` replaced. */
export const mathsWith = (...swaps: [string, string][]) =>
  swaps.reduce((text, [from, to]) => text.replace(from, to), maths['maths.js'])

export const fixAdd: [string, string] = ['a - b', 'a + b']
export const fixHalf: [string, string] = ['n / 3', 'n / 2']
export const breakWhole: [string, string] = ['Math.trunc', 'Math.ceil']

export const planToFixAdd = JSON.stringify({
  summary: 'Make add add',
  steps: ['Change the operator'],
  files: ['maths.js'],
  commands: [],
  risk: { level: 'low', reason: 'One line.' },
})

/** `limit` is wrong, which fails all three tests. */
export const capped = {
  'package.json': maths['package.json'],
  'cap.js': `const limit = () => 1

// Of two numbers.
const least = (a, b) => Math.min(a, b)

// Never over the limit.
export const cap = (n) => least(n, limit())
`,
  'cap.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { cap } from './cap.js'

test('keeps five', () => assert.strictEqual(cap(5), 5))
test('keeps ten', () => assert.strictEqual(cap(10), 10))
test('caps twenty', () => assert.strictEqual(cap(20), 10))
`,
}

export const fixLimit: [string, string] = ['() => 1', '() => 10']
/** Passes the first test alone, and with `fixLimit` the second too, but never the third. */
export const hideSymptom: [string, string] = ['least(n, limit())', 'n === 10 ? least(n, limit()) : n']

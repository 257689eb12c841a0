import { describe, expect, test } from 'vitest'
import { appFile } from '../../../src-main/platform/app-files.ts'
import { readTree } from '../../support/folders.ts'
import { nodeTests, repair } from './project.ts'

describe('in a warm process', () => {
  test("the demo's five bugs become five proven changes", async () => {
    const demo = readTree(appFile('demo/buggy-app'))
    const { changes, titles, outcome, realRuns, summary } = await repair(
      Object.fromEntries(Object.entries(demo).map(([path, text]) => [path, Buffer.from(text, 'latin1')])),
    )
    expect(titles.toSorted((a, b) => a.localeCompare(b))).toEqual([
      'Correct quantiy to quantity in itemCount',
      'Guard against a missing order.customer in greeting',
      'Replace + with - in applyDiscount',
      'Replace < with <= in pageNumbers',
      'Replace || with && in canOrder',
    ])
    expect(changes.map(({ proof }) => proof)).toEqual(Array(5).fill('proven'))
    expect({ outcome, realRuns }).toEqual({ outcome: 'passed', realRuns: 0 })
    expect(summary).toMatch(/found 5 fixes\. No test fails now\.$/)
  })

  test('tape: a crash that hides a second bug, in a subtest, gives two changes', async () => {
    const lib =
      'exports.size = function (list) { return list.lenght.toFixed() }\nexports.isAdult = function (age) { return age > 18 }\n'
    const { titles, outcome, realRuns } = await repair(
      {
        'lib.js': lib,
        'test/a.js': `require('tape')('size', (t) => { t.plan(1); setTimeout(() => t.equal(require('../lib').size([1]), '1')) })`,
        'test/b.js': `const { isAdult } = require('../lib')
          require('tape')('ages', (t) => {
            t.plan(2)
            t.test('young', (s) => { s.notOk(isAdult(17)); s.end() })
            t.test('adult', (s) => { s.ok(isAdult(18)); s.ok(isAdult(40)); s.end() })
          })`,
      },
      { test: 'tape test/*.js', tools: ['tape'] },
    )
    expect(titles).toEqual([
      'Correct lenght to length in exports.size',
      'Replace > with >= in exports.isAdult',
    ])
    expect({ outcome, realRuns }).toEqual({ outcome: 'passed', realRuns: 0 })
  })

  test('mocha: hooks, callbacks, a set-up file and ES modules', async () => {
    const { edited, realRuns } = await repair(
      {
        'lib.js': 'export function later(list, done) { setTimeout(() => done(list[1])) }\n',
        '.mocharc.json': '{ "require": "test/support/globals.cjs" }',
        'test/support/globals.cjs': `globalThis.same = require('node:assert').strictEqual`,
        'test/lib.js': `import { later } from '../lib.js'
          describe('later', function () {
            beforeEach(function () { this.list = ['a', 'b', 'c'] })
            it('gives the first', function (done) { later(this.list, (item) => { same(item, 'a'); done() }) })
            it.skip('is not run', () => { throw new Error('no') })
          })`,
      },
      { test: 'mocha', type: 'module', tools: ['mocha'] },
    )
    expect(edited).toEqual({
      'lib.js': 'export function later(list, done) { setTimeout(() => done(list[0])) }\n',
    })
    expect(realRuns).toBe(0)
  })

  test('node:test: a subtest, a dynamic import, a mock and a missing await', async () => {
    const lib = (wait) =>
      `export async function total(fetchPrices) {\n  const prices = ${wait}fetchPrices()\n  return prices.length\n}\n`
    const { edited, realRuns } = await repair(
      {
        'lib.js': lib(''),
        'lib.test.js': `import test from 'node:test'\nimport assert from 'node:assert'
          test('total', async (t) => {
            const { total } = await import('./lib.js')
            const fetchPrices = t.mock.fn(async () => [5, 7])
            await t.test('counts', async () => assert.equal(await total(fetchPrices), 2))
          })`,
      },
      { type: 'module' },
    )
    expect({ edited, realRuns }).toEqual({ edited: { 'lib.js': lib('await ') }, realRuns: 0 })
  })

  test('a test that needs the one before it', async () => {
    const { titles } = await repair({
      'lib.js':
        'let total = 0\nexports.add = (amount) => { total += amount }\nexports.half = () => total * 2\n',
      'lib.test.js': nodeTests(
        `test('adds', () => { lib.add(8); lib.add(2) })\ntest('halves', () => assert.equal(lib.half(), 5))`,
      ),
    })
    expect(titles).toEqual(['Replace * with / in exports.half'])
  })

  test('a bug that pollutes a prototype does not spoil the candidates after it', async () => {
    const { titles } = await repair({
      'lib.js': `exports.put = (object, key, name) => {\n  if (key !== '__proto__') return\n  object[key][name] = true\n}\n`,
      'lib.test.js': nodeTests(`
        test('is safe', () => { lib.put({}, '__proto__', 'polluted'); assert.equal({}.polluted, undefined) })
        test('puts', () => { const o = { a: {} }; lib.put(o, 'a', 'b'); assert.deepEqual(o, { a: { b: true } }) })`),
    })
    expect(titles).toEqual(['Replace !== with === in exports.put'])
  })

  test('a module that throws as it loads', async () => {
    const { titles, changes } = await repair({
      'lib.js': 'const units = ["g", "kg"]\nexports.first = untis[0]\n',
      'lib.test.js': nodeTests(
        `describe('units', () => { test('first', () => assert.equal(lib.first, 'g')) })`,
      ),
    })
    expect(titles).toEqual(['Correct untis to units in lib.js'])
    expect(changes[0].proof).toBe('proven')
  })

  test('Unicode line separators in the source and in a failure', async () => {
    const { titles, realRuns } = await repair({
      'lib.js': 'exports.wrap = (text) => text.toLowerCase() + "\u2028"\n',
      'lib.test.js': nodeTests(`test('wraps', () => assert.ok(lib.wrap('a') === 'A\\u2028', lib.wrap('a')))`),
    })
    expect({ titles, realRuns }).toEqual({
      titles: ['Replace toLowerCase with toUpperCase in exports.wrap'],
      realRuns: 0,
    })
  })

  test('a command that names its folder as ./', async () => {
    const { titles, realRuns } = await repair(
      {
        'lib.js': 'exports.area = (w, h) => w / h\n',
        'lib.test.js': `it('area', () => require('assert').equal(require('./lib').area(3, 4), 12))`,
      },
      { test: 'mocha ./', tools: ['mocha'] },
    )
    expect({ titles, realRuns }).toEqual({ titles: ['Replace / with * in exports.area'], realRuns: 0 })
  })

  test('a suite that hangs', async () => {
    const { titles, outcome } = await repair(
      {
        'lib.js':
          'exports.sum = (limit) => {\n  let total = 0\n  for (let i = 0; i < limit; i--) {\n    total += i\n  }\n  return total\n}\n',
        'lib.test.js': nodeTests(`test('sums', () => assert.equal(lib.sum(5), 10))`),
      },
      { baselineLimitMs: 2000 },
    )
    expect({ titles, outcome }).toEqual({
      titles: ['Replace i-- with i++ in exports.sum'],
      outcome: 'passed',
    })
  })

  test('a plain script that only has an exit code', async () => {
    const { titles, realRuns } = await repair(
      {
        'lib.js': 'exports.area = (w, h) => w / h\n',
        'test.js': `require('assert').equal(require('./lib').area(3, 4), 12)`,
      },
      { test: 'node test.js' },
    )
    expect({ titles, realRuns }).toEqual({ titles: ['Replace / with * in exports.area'], realRuns: 0 })
  })
})

describe("through the project's own command", () => {
  test('vitest and TypeScript, with coverage for each test', async () => {
    const lib = (name) =>
      `export const double = (n: number): number => n * 2\nexport function size(list: string[]): number {\n  return list.${name}\n}\n`
    const { edited, changes } = await repair(
      {
        'lib.ts': lib('lenght'),
        'lib.test.ts': `import { expect, test } from 'vitest'\nimport { double, size } from './lib'
          test('doubles', () => expect(double(2)).toBe(4))
          test('counts', () => expect(size(['a', 'b'])).toBe(2))`,
      },
      { test: 'vitest', type: 'module', tools: ['vitest'] },
    )
    expect(edited).toEqual({ 'lib.ts': lib('length') })
    expect(changes[0].reason).toMatch(
      /^"counts" fails and runs line 3 of lib\.ts, which no passing test does\./,
    )
  })

  test('jest, with coverage for each test', async () => {
    const { changes } = await repair(
      {
        'lib.js': 'exports.double = (n) => n * 2\nexports.size = (list) => list.lenght\n',
        'lib.test.js': `const lib = require('./lib')
          describe('lib', () => {
            test('doubles', () => expect(lib.double(2)).toBe(4))
            test('counts', () => expect(lib.size(['a'])).toBe(1))
          })`,
      },
      { test: 'jest', tools: ['jest'] },
    )
    expect(changes).toMatchObject([
      {
        title: 'Correct lenght to length in exports.size',
        reason: expect.stringContaining('which no passing test does'),
      },
    ])
  })
})

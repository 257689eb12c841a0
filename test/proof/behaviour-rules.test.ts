import { expect, test } from 'vitest'
import { behaviourSchema } from '../../src-main/core/behaviour-schema.ts'
import { behaviourSentence, whyNotUnchanged } from '../../src-main/core/behaviour.ts'
import { declarationsIn } from '../../src-main/languages/declarations/declarations.worker.ts'
import { hintsFrom } from '../../src-main/proof/behaviour/hints.ts'
import { neighboursOf } from '../../src-main/proof/behaviour/neighbours.ts'
import { aspectsOf, outcomeSchema } from '../../src-main/proof/behaviour/outcome.ts'
import { isLiteral, sourceOf } from '../../src-main/proof/behaviour/source-text.ts'
import { callOf, type Compound, type Value } from '../../src-main/proof/behaviour/value.ts'

const inputOf = (...items: Value[]): Compound => ({ kind: 'input', items: [{ kind: 'call', items }] })
const objectOf = (fields, kind = 'map', type = 'Object') =>
  ({ kind, type, entries: Object.entries(fields) }) as Compound

async function neighbours(source: string, ...args: Value[]) {
  const [{ callable, literals }] = await declarationsIn('a.ts', source)
  const tested = [inputOf(...args)]
  const given = {
    seed: 'a',
    parameters: callable.parameters,
    hints: hintsFrom(literals),
    starts: tested,
    tested,
  }
  return neighboursOf({ ...given, language: 'javascript' }, 300).map(callOf)
}

test('neighbours are seeded, reach the boundaries, and keep to the types that were seen', async () => {
  const source = "function f(count, name, options) { return count > 41 && name.endsWith('.gz') }"
  const make = () => neighbours(source, 3, 'tea', objectOf({ deep: true }))
  const calls = await make()
  expect(await make()).toEqual(calls)
  expect(calls.map((call) => sourceOf(call, 'javascript'))).toEqual(
    expect.arrayContaining([
      '41, "tea", { deep: true }',
      '3, "", { deep: true }',
      '3, "tea.gz", { deep: true }',
      '3, "tea", {}',
    ]),
  )
  expect(calls.every(({ items: [count, name] }) => Number.isInteger(count) && typeof name === 'string')).toBe(
    true,
  )
})

test('a declared type adds what it allows, and no more', async () => {
  const calls = await neighbours(
    "type Way = 'up' | 'down'\nfunction f(way: Way, note: string | null) {}",
    'up',
    'a',
  )
  expect(new Set(calls.map(({ items }) => items[0]))).toEqual(new Set(['up', 'down']))
  expect(calls.map(({ items }) => items[1])).toContain(null)
})

test.for([
  [
    'a.ts',
    'export const f = (a) => a + 1',
    '// Adds.\nexport const f = (a: number): number =>\n  (a + 1);',
    true,
  ],
  ['a.js', 'function f(a) { if (a) { g(); h() } }', 'function f(a) { if (a) g(); h() }', false],
  [
    'a.py',
    "def f(a):\n    return g(a, 'x')\n",
    'def f(a: int) -> str:\n    """Adds."""\n    return g(\n        a, "x",\n    )\n',
    true,
  ],
  [
    'a.py',
    'def f(a):\n    if a:\n        g()\n        h()\n',
    'def f(a):\n    if a:\n        g()\n    h()\n',
    false,
  ],
  ['a.py', 'def f(a):\n    return a[1:]\n', 'def f(a):\n    return a[:1]\n', false],
  ['a.py', 'def f(a):\n    return g(a) - (1 - 2)\n', 'def f(a):\n    return (g(a) - 1) - 2\n', false],
] as const)(
  'only a change to running code changes a function in %s: %s',
  async ([path, before, after, isSame]) => {
    const [[old], [now]] = [await declarationsIn(path, before), await declarationsIn(path, after)]
    expect(old.fingerprint === now.fingerprint).toBe(isSame)
  },
)

test.for([
  [
    'function add() {}\nmodule.exports = { sum: add }',
    { module: 'commonjs', name: 'sum', isDefault: false, callee: 'sum' },
  ],
  ['module.exports = function add() {}', { module: 'commonjs', name: 'add', isDefault: true, callee: 'add' }],
  ['exports.add = () => {}', { module: 'commonjs', name: 'add', isDefault: false, callee: 'add' }],
  [
    'const add = () => {}\nexport default add',
    { module: 'esm', name: 'add', isDefault: true, callee: 'add' },
  ],
  [
    'export class Sum { static add() {} }',
    { module: 'esm', name: 'Sum', isDefault: false, callee: 'Sum.add' },
  ],
  ['function add() {}', null],
] as const)('knows how a test would import %s', async ([source, exported]) => {
  expect((await declarationsIn('a.js', source)).find(({ word }) => word === 'add').exported).toEqual(exported)
})

test("what a refactor is free to change is no difference, and the code's own words are one", () => {
  const differs = (how: string, ...values: Value[]) => {
    const [old, now] = values.map((value) => outcomeSchema.parse({ how, value }))
    return aspectsOf(old, now, (message) => message.startsWith('Give')).length > 0
  }
  const error = (text: string): Value => ({ kind: 'error', type: 'TypeError', text })
  expect([
    differs('returns', objectOf({ a: 1, b: 2 }), objectOf({ b: 2, a: 1 })),
    differs('returns', objectOf({ _old: 1 }, 'instance'), objectOf({ _new: 1 }, 'instance')),
    differs('throws', error('list is not iterable'), error('items is not iterable')),
    differs('returns', objectOf({ a: 1 }), objectOf({ a: 1, _b: 2 })),
    differs('throws', error('Give a list'), error('Give an array')),
  ]).toEqual([false, false, false, true, true])
})

test('values are written as their language writes them, with nothing hidden', () => {
  const tuple: Value = { kind: 'list', type: 'tuple', items: [null] }
  expect(sourceOf({ kind: 'call', items: [tuple, '\u202e'], entries: [['deep', true]] }, 'python')).toBe(
    '(None,), "\\u202e", deep=True',
  )
  expect([isLiteral(tuple, 'python'), isLiteral(objectOf({}, 'instance'), 'python')]).toEqual([true, false])
})

test('a change is unchanged only when all of it was compared, to the end, with no difference', () => {
  const verdictWith = (more) => ({
    behaviour: behaviourSchema.parse({ inputs: 9, differences: [], notCompared: [], ...more }),
  })
  const notCompared = [{ function: 'save', reason: 'no test calls it' }]
  const differences = [{ path: 'a.js', function: 'f', input: '1', before: '2', after: '3', tested: false }]
  const cases = [{}, { differences }, { notCompared }, { notCompared, inputs: 0 }, { unfinished: true }]
  expect([...cases.map(verdictWith), { behaviour: null }].map(whyNotUnchanged)).toEqual([
    null,
    'f(1) was 2, now 3',
    'a part of it was not compared: save (no test calls it)',
    'nothing could be compared: save (no test calls it)',
    'the comparison was cut short',
    'nothing could be compared',
  ])
  expect(behaviourSentence(verdictWith({}))).toBe('No difference from the old code on 9 inputs.')
})

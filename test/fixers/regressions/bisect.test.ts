import { expect, test } from 'vitest'
import { boundsOf, nextVersion, type Sighting } from '../../../src-main/fixers/regressions/bisect.ts'
import { weightsOf } from '../../../src-main/fixers/regressions/likelihood.ts'

const stepsOf = (length: number) => Array.from({ length }, (_, age) => ({ commit: {}, paths: [`${age}`] }))

/** A version is "+" where the test passes, "?" where it gives no result, and otherwise how it fails. */
function search(versions: string, weights = weightsOf(stepsOf(versions.length - 1), () => 1)) {
  const see = (at: number): Sighting => {
    const status = ({ '+': 'passed', '?': 'unknown' } as const)[versions[at]] ?? 'failed'
    return { status, way: versions[at] }
  }
  const seen = new Map([[0, see(0)]])
  for (let next = nextVersion(seen, weights); next !== null; next = nextVersion(seen, weights)) {
    expect(seen.has(next)).toBe(false)
    seen.set(next, see(next))
  }
  return { bounds: boundsOf(seen), order: [...seen.keys()].slice(1) }
}

test('a culprit at any depth of 100 is found in at most 10 runs', () => {
  for (let bad = 0; bad < 100; bad++) {
    const { bounds, order } = search('a'.repeat(bad + 1).padEnd(101, '+'))
    expect(bounds).toEqual({ bad, good: bad + 1 })
    expect(order.length).toBeLessThanOrEqual(10)
  }
})

test('a test that never passed costs four runs', () => {
  const { bounds, order } = search('a'.repeat(101))
  expect([bounds, order.length, order.at(-1)]).toEqual([null, 4, 100])
})

test.each([
  ['one that passed only briefly, after failing in another way', `aaaa+${'b'.repeat(40)}`, 3, 4],
  ['one that passed only briefly, after it could not run', `aaaaaaaaaaaaaa+${'?'.repeat(30)}`, 13, 14],
  ['versions that do not build, among the failing', 'aa???aaa++++++', 7, 8],
  ['versions that do not build, around the culprit', 'aaa????+++++++', 2, 7],
  ['a failure that changes at every step', 'abcdefghijk++++', 10, 11],
  ['the newer of two breakages', 'aa+bbbbbbbbbbbbbbbb++++++', 1, 2],
])('finds %s', (_, versions, bad, good) => {
  expect(search(versions).bounds).toEqual({ bad, good })
})

test('uncommitted edits are tried first, and a suspicious commit sooner than another', () => {
  const dirty = weightsOf([{ commit: null, paths: ['x'] }, ...stepsOf(50)], () => 1)
  expect(search('a'.padEnd(52, '+'), dirty).order).toEqual([1])
  const versions = 'a'.repeat(13).padEnd(51, '+')
  const suspected = weightsOf(stepsOf(50), (path) => (path === '12' ? 20 : 1))
  expect(search(versions, suspected).order.length).toBeLessThan(search(versions).order.length)
})

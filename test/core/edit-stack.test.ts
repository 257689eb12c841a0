import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { bytesOf, textOf } from '../../src-main/core/bytes.ts'
import { changesSomething, moveStep, stepBetween, withStep } from '../../src-main/core/edits/edit-stack.ts'

const bytes = (text) => (text === null ? null : bytesOf(text))
const edit = (path, base, next) => ({
  path,
  base: bytes(base),
  next: bytes(next),
  baseMode: 0o644,
  mode: 0o644,
})
const sorted = (edits) => edits.toSorted((a, b) => a.path.localeCompare(b.path))

test('the step between two stacks leads from the one to the other', async () => {
  const text = fc.constantFrom(null, 'one\n', 'two\n', 'three\n')
  const folder = fc.record({ a: text, b: text, c: text })
  const stackOf = (project, state) =>
    Object.keys(project)
      .map((path) => edit(path, project[path], state[path]))
      .filter(changesSomething)
  await fc.assert(
    fc.property(folder, folder, folder, (project, first, second) => {
      const [from, to] = [stackOf(project, first), stackOf(project, second)]
      expect(sorted(withStep(from, stepBetween(from, to)))).toEqual(to)
    }),
    { seed: 1 },
  )
})

test('a step moves out from over another, unless they share lines', () => {
  const under = [edit('a', '1\n2\n3\n', 'one\n2\n3\n')]
  const [moved] = moveStep([edit('a', 'one\n2\n3\n', 'one\n2\nthree\n')], under, [])
  expect([textOf(moved.base), textOf(moved.next)]).toEqual(['1\n2\n3\n', '1\n2\nthree\n'])
  expect(moveStep([edit('a', 'one\n2\n3\n', 'uno\n2\n3\n')], under, [])).toBeNull()
  expect(moveStep([edit('new', 'a\n', 'b\n')], [edit('new', null, 'a\n')], [])).toBeNull()
})

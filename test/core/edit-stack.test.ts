import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { textOf } from '../../src-main/core/bytes.ts'
import { moveStep, stepBetween, withStep } from '../../src-main/core/edits/edit-stack.ts'
import { changesSomething } from '../../src-main/core/revision.ts'
import { edit } from '../project/support.ts'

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

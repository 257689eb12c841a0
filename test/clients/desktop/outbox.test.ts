import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createOutbox } from '../../../src-main/clients/outbox.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function deliveredFrom(events) {
  const batches = []
  events.forEach(createOutbox((batch) => batches.push(batch)))
  vi.runAllTimers()
  expect(batches).toHaveLength(1)
  return batches[0]
}

const printed = (projectPath: string, data: string) => ({ type: 'terminal', projectPath, data })

test('output arrives whole and in order, apart for each project', () => {
  const events = [printed('/a', 'one '), printed('/b', 'other'), printed('/a', 'two')]
  expect(deliveredFrom(events)).toEqual([printed('/a', 'one two'), printed('/b', 'other')])
})

test('of 100 MB only the end is sent, from the start of a line, and the gap is shown', () => {
  const chunk = `\x1b[31m${'x'.repeat(90)}\x1b[0m\n`.repeat(1000)
  const [{ data }] = deliveredFrom([...Array(1000).fill(printed('/a', chunk)), printed('/a', 'the end')])
  expect(data.length).toBeLessThan(70_000)
  expect(data).toContain('[output skipped to keep up]\x1b[0m\r\n\x1b[31mxxx')
  expect(data.endsWith('the end')).toBe(true)
})

test('a run is sent at its latest, and nothing that the user did is merged', () => {
  const run = (end) => ({ type: 'run', run: { id: 'r', end } })
  const command = { type: 'command', id: 'toggleDock' }
  const events = [run(null), { type: 'changed' }, command, command, run('done'), { type: 'changed' }]
  expect(deliveredFrom(events)).toEqual([run('done'), { type: 'changed' }, command, command])
})

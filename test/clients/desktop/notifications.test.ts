import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { createNotifier } from '../../../src-main/clients/desktop/notifications.ts'

const shown = vi.hoisted(() => [])

vi.mock('electron', async () => {
  const { EventEmitter } = await import('node:events')
  class Notification extends EventEmitter {
    static isSupported = () => true
    constructor(options) {
      super()
      Object.assign(this, options)
    }
    show = () => shown.push(this)
  }
  return { Notification }
})
vi.mock('../../../src-main/clients/desktop/window.ts', () => ({ raise: () => {} }))

beforeEach(() => void vi.useFakeTimers())
afterEach(() => {
  vi.useRealTimers()
  shown.length = 0
})

function notifier({ focused = false, awaiting = [] }) {
  const sent = []
  const window = { isDestroyed: () => false, isFocused: () => focused }
  return { sent, hear: createNotifier(window, { call: async () => awaiting }, (event) => sent.push(event)) }
}

const run = (end) => ({
  type: 'run',
  run: { id: 'r', end, kind: 'review', project: { name: 'shop' }, summary: 'All well.' },
})

test.each([
  [false, ['The review of shop has ended']],
  [true, []],
])('the end of a run is announced once, unless the window has the focus (%s)', (focused, titles) => {
  const { hear } = notifier({ focused })
  for (const end of [null, null, 'done', 'done']) hear(run(end))
  expect(shown.map(({ title }) => title)).toEqual(titles)
})

test('a change that newly awaits the actor is announced once, and a click shows it', async () => {
  const at = (offset: number) => new Date(Date.now() + offset).toISOString()
  const { hear, sent } = notifier({
    awaiting: [
      { id: 'new', digest: 'a', title: 'Fix paging', updatedAt: at(1000) },
      { id: 'old', digest: 'b', title: 'From before the launch', updatedAt: at(-1000) },
    ],
  })
  for (let round = 0; round < 2; round++) {
    hear({ type: 'changed' })
    await vi.runAllTimersAsync()
  }
  expect(shown).toMatchObject([{ title: '1 change awaits you', body: 'Fix paging' }])
  shown[0].emit('click')
  expect(sent).toEqual([{ type: 'showChange', id: 'new' }])
})

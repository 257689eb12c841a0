import { expect, test, vi } from 'vitest'
import { State } from '../../src-vscode/state.ts'

const { uri, Emitter } = await vi.hoisted(async () => {
  const events = await import('node:events')
  class Emitter {
    #events = new events.EventEmitter()
    event = (listener) => this.#events.on('fired', listener)
    fire = (value) => this.#events.emit('fired', value)
  }
  return { uri: { scheme: 'file', fsPath: '/shop', path: '/shop' }, Emitter }
})
vi.mock('vscode', () => ({
  EventEmitter: Emitter,
  window: {},
  workspace: { isTrusted: true, workspaceFolders: [{ uri }] },
}))

test('an answer that a notification overtook does not put the run or the jobs back', async () => {
  const planning = { id: 'r1', folder: '/shop', startedAt: '1', awaitsConfirmation: false }
  const notices = new Emitter()
  const answers = {
    status: () => ({ actor: {} }),
    'project/open': () => ({ folder: '/shop' }),
    'work/latest': () => null,
    'run/latest'() {
      notices.fire(['run', { ...planning, awaitsConfirmation: true }])
      return planning
    },
    'job/list'() {
      notices.fire(['jobs', { folder: '/shop', jobs: [{ id: 'newer' }] }])
      return []
    },
  }
  const call = async (name) => (answers[name] ?? (() => []))()
  const state = new State({ wanted: true, notices, changed: new Emitter(), call })
  await state.refresh()
  expect(state.folders).toMatchObject([{ run: { awaitsConfirmation: true }, jobs: [{ id: 'newer' }] }])
})

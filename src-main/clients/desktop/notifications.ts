import { type BrowserWindow, Notification } from 'electron'
import type { WindowEvent } from '../../../src-preload/contract.ts'
import { count } from '../../core/words.ts'
import type { ServiceEvent } from '../../use-case/events.ts'
import type { Session } from './session.ts'
import { raise } from './window.ts'

const SETTLE_MS = 1500

/** Tells a user who is in another app that a run has ended or has a question, or that a change awaits them. */
export function createNotifier(window: BrowserWindow, session: Session, send: (event: WindowEvent) => void) {
  const openedAt = new Date().toISOString()
  const running = new Set<string>()
  const announced = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  function notify(title: string, body: string, onClick: WindowEvent) {
    if (window.isDestroyed() || window.isFocused() || !Notification.isSupported()) return
    // Linux notification servers read markup in the body.
    const text = process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : body
    const notification = new Notification({ title, body: text })
    notification.on('click', () => {
      raise(window)
      send(onClick)
    })
    notification.show()
  }

  async function announceAwaiting() {
    const awaiting = await session.call('change.list', { awaitingMe: true })
    const fresh = awaiting.filter((change) => change.updatedAt > openedAt && !announced.has(change.digest))
    for (const change of fresh) announced.add(change.digest)
    const [first] = fresh
    if (!first) return
    const title = `${count(fresh.length, 'change awaits', 'changes await')} you`
    notify(title, first.title, { type: 'showChange', id: first.id })
  }

  return (event: ServiceEvent) => {
    if (event.type === 'run') {
      const { id, end, kind, project, summary, questions: [question] = [] } = event.run
      if (question && !announced.has(question.id)) {
        announced.add(question.id)
        notify(`${question.agent} asks for permission`, question.title, { type: 'command', id: 'review' })
      }
      if (end === null) running.add(id)
      else if (running.delete(id))
        notify(`The ${kind} of ${project.name} has ended`, summary, { type: 'command', id: 'review' })
    } else if (event.type === 'changed' && running.size === 0) {
      clearTimeout(timer)
      // Nobody may be signed in, and then nothing awaits them.
      timer = setTimeout(() => void announceAwaiting().catch(() => {}), SETTLE_MS).unref()
    }
  }
}

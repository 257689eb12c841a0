import type { NewEvent } from '../../src-main/core/audit/audit-event.ts'
import { sha256 } from '../../src-main/core/bytes.ts'
import { openStore } from '../../src-main/store/store.ts'
import { fixture } from './fixtures.ts'

const EVENTS_IN_RUN = 250

export const idOf = (name: string) => sha256(name).slice(0, 12)

/** The rare events are all in the first run, so that a filter for them can't stop early. */
function eventAt(index: number): NewEvent {
  const run = Math.floor(index / EVENTS_IN_RUN)
  const ids = { projectId: `project-${run % 7}`, runId: idOf(`run ${run}`) }
  const path = `src/${['cart', 'billing', 'search', 'account'][index % 4]}/part${index % 211}.ts`
  const changeId = idOf(`change ${Math.floor(index / 50)}`)
  if (index < 20) return { action: 'incident.on', summary: 'Switched incident mode on: a credential leaked' }
  if (index % 50 >= 45) {
    const data = { digest: sha256(changeId), mode: 'warning', score: index % 100, approvalsNeeded: 0 }
    return { ...ids, changeId, action: 'change.decided', summary: `Decided ${changeId}: warning`, data }
  }
  if (index % 3 === 0) {
    const data = { model: 'coder', host: 'localhost', inputTokens: 4000, outputTokens: 300, files: [path] }
    return { ...ids, action: 'model.called', summary: 'Called coder at localhost', data }
  }
  return {
    ...ids,
    action: 'tool.called',
    summary: `Read ${path}`,
    data: { name: 'read_file', path, outcome: 'ok' },
  }
}

/** A home whose log holds this many events, appended and signed as real ones are. */
export const homeWithEvents = (events: number): Promise<string> =>
  fixture(`${events}-events`, async (home) => {
    const store = await openStore({ home })
    for (let start = 0; start < events; start += EVENTS_IN_RUN) {
      const id = `person${(start / EVENTS_IN_RUN) % 5}`
      const actor = { id, name: id, role: 'developer', demo: false, owner: null } as const
      await store.write({ actor, door: 'cli' }, async ({ record }) => {
        for (let index = start; index < start + EVENTS_IN_RUN; index++) await record(eventAt(index))
      })
    }
    await store.close()
  })

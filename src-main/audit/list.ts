import { z } from 'zod'
import { eventOf } from '../core/audit/chain.ts'
import { distinctValues, findEvents } from '../store/audit/list.ts'
import { projectName } from '../store/gate/read-changes.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { auditFilter } from './inputs.ts'

export const listEvents = gateUseCase({
  summary: 'List audit events, newest first. Pass `next` as `before` to get the following page.',
  attempt: 'read the audit log',
  needs: 'read',
  input: auditFilter.extend({
    before: z.int().min(1).optional(),
    limit: z.int().min(1).max(1000).default(100),
  }),
  async handler({ before, limit, ...filter }, { store }) {
    const rows = await findEvents(store, filter, { before, order: 'desc', limit: limit + 1 })
    const events = rows.slice(0, limit).map(eventOf)
    return { events, next: rows.length > limit ? (events.at(-1)?.seq ?? null) : null }
  },
})

export const listFacets = gateUseCase({
  summary: 'List the actors, actions and projects that occur in the audit log.',
  attempt: 'read the audit log',
  needs: 'read',
  input: z.object({}),
  async handler(_input, { store: { db } }) {
    const named = async (id: string) => ({ id, name: await projectName(db, id) })
    return {
      actors: await distinctValues(db, 'actor'),
      actions: await distinctValues(db, 'action'),
      projects: await Promise.all((await distinctValues(db, 'projectId')).map(named)),
    }
  },
})

import { z } from 'zod'
import { eventOf } from '../core/audit/chain.ts'
import { generationOf } from '../store/audit/chain-rows.ts'
import { distinctValues, findEvents } from '../store/audit/list.ts'
import { listPeople } from '../store/audit/people.ts'
import { projectName } from '../store/gate/read-changes.ts'
import { foldersOfProject } from '../store/workstation/folders.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { logOf } from './archives.ts'
import { archive, auditFilter } from './inputs.ts'

export const listEvents = gateUseCase({
  summary: 'List audit events, newest first. Pass `next` as `before` to get the following page.',
  attempt: 'read the audit log',
  needs: 'read',
  input: auditFilter.extend({
    archive,
    before: z.int().min(1).optional(),
    limit: z.int().min(1).max(1000).default(100),
  }),
  async handler({ archive, before, limit, ...filter }, context) {
    await using log = await logOf(context, archive)
    const rows = await findEvents(log.store, filter, { before, order: 'desc', limit: limit + 1 })
    const events = rows.slice(0, limit).map(eventOf)
    return { events, next: rows.length > limit ? (events.at(-1)?.seq ?? null) : null }
  },
})

export const listFacets = gateUseCase({
  summary: 'List the actors, actions and projects that occur in the audit log.',
  attempt: 'read the audit log',
  needs: 'read',
  input: z.object({ archive }),
  async handler({ archive }, context) {
    await using log = await logOf(context, archive)
    const { db } = log.store
    const named = async (id: string) => ({
      id,
      name: (await projectName(db, id)) ?? (await foldersOfProject(db, id))[0]?.name ?? null,
    })
    return {
      actors: await distinctValues(db, 'actor'),
      /** With those who have been removed. */
      people: await listPeople(db),
      actions: await distinctValues(db, 'action'),
      projects: await Promise.all((await distinctValues(db, 'projectId')).map(named)),
      /** How many resets came before this log. */
      generation: await generationOf(db),
    }
  },
})

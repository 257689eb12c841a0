import { z } from 'zod'
import { isOpen, openStatuses } from '../../../core/approvals/change-state.ts'
import type { Change } from '../../../core/change.ts'
import { count } from '../../../core/words.ts'
import type { Call } from '../../../host/use-cases.ts'
import { readyInFolder } from '../../cli/applying.ts'
import { changeView, fullChangeView } from '../views/change.ts'
import { marksOf, sidesView } from '../views/files.ts'
import { runView } from '../views/run.ts'
import { byId, inFolder, type Methods, nothing, text, type Under, unsaved } from './method.ts'

const LATEST_SHOWN = 50

const revision = byId.extend({ digest: text })
const vote = revision.extend({ comment: text.optional() })

const outcome = (changes: Change[], notes: string[]) => ({
  changes: changes.map((change) => changeView(change)),
  notes,
})

async function whatIsReady(call: Call, path: string) {
  const project = await call('project.open', { path })
  const changes = await call('change.list', { projectId: project.id })
  // The user's own work is in the folder already, and is no part of "Apply all".
  const proposed = changes.filter((change) => !(change.work && isOpen(change)))
  const ready = readyInFolder(proposed, project).toReversed()
  const left = proposed.filter(isOpen).length - ready.length
  const ids = ready.map(({ id }) => id)
  const warned = ready.filter(({ decision }) => decision.mode === 'warning')
  return outcome(ready, [
    ...(ids.length > 0 ? (await call('change.destination', { ids, path })).notes : []),
    ...warned.map(({ title, decision }) => `"${title}": ${decision.rationale.join(' ')}`),
    ...(left > 0
      ? [`${count(left, 'open change is', 'open changes are')} not ready, and will be left out.`]
      : []),
  ])
}

export const changeMethods: Methods<Under<'change'>> = {
  'change/list': {
    params: inFolder,
    async answer({ folder }, { call }) {
      const { id: projectId } = await call('project.open', { path: folder })
      const lists = await Promise.all([
        call('change.list', { projectId, limit: LATEST_SHOWN }),
        call('change.list', { projectId, status: openStatuses }),
      ])
      return [...new Map(lists.flat().map((change) => [change.id, changeView(change)])).values()]
    },
  },
  'change/awaiting': {
    params: nothing,
    answer: async (_, { call }) =>
      (await call('change.list', { awaitingMe: true, status: 'pending' }))
        .filter(({ stale }) => !stale)
        .map((change) => changeView(change)),
  },
  'change/show': {
    params: byId,
    answer: async (change, { call }) => fullChangeView(call, await call('change.show', change)),
  },
  'change/files': {
    params: byId.extend({ revision: z.int().optional() }),
    answer: async (change, { call }) => (await call('change.diff', change)).map(sidesView),
  },
  'change/marks': {
    params: byId,
    async answer({ id }, { call }) {
      const change = await call('change.show', { id })
      return marksOf(change, await call('change.revision', { id, revision: change.revision }))
    },
  },
  'change/report': {
    params: byId,
    answer: async ({ id }, { call }) => ({
      markdown: await call('change.export', { id, format: 'markdown' }),
    }),
  },
  'change/approve': {
    params: vote,
    answer: async (given, { call }) => changeView(await call('change.approve', given)),
  },
  'change/reject': {
    params: vote,
    answer: async (given, { call }) => changeView(await call('change.reject', given)),
  },
  'change/requestChanges': {
    params: vote,
    async answer({ comment, ...given }, { call, session }) {
      const sent = await call('change.sendBack', { ...given, comment: comment?.trim() || undefined })
      const run = sent.run && runView(sent.run, session.actor)
      return { change: changeView(sent.change), run, note: sent.whyNoRun }
    },
  },
  'change/skip': {
    params: revision,
    answer: async (given, { call }) => changeView(await call('change.skip', given)),
  },
  'change/reply': {
    params: revision.extend({ text }),
    answer: async ({ id, ...reply }, { call, session }) =>
      runView(await call('run.reply', { changeId: id, ...reply }), session.actor),
  },
  'change/ready': { params: inFolder, answer: ({ folder }, { call }) => whatIsReady(call, folder) },
  'change/apply': {
    params: inFolder.extend({ changes: z.array(revision), unsaved }),
    async answer({ folder, ...given }, { call }) {
      const { changes, commands, notes } = await call('change.apply', { ...given, path: folder })
      const failures = commands
        .filter(({ exitCode }) => exitCode !== 0)
        .map(
          ({ command }) => `The files were applied, but "${command}" failed, and no later command was run.`,
        )
      return outcome(changes, [...failures, ...notes])
    },
  },
  'change/undo': {
    params: byId.extend({ unsaved }),
    async answer(given, { call }) {
      const undone = await call('change.undo', given)
      const ranCommands = undone.some(({ commands }) => commands.length > 0)
      return outcome(undone, ranCommands ? ['What its commands did is not undone.'] : [])
    },
  },
}

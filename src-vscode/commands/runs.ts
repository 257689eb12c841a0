import type { FoundIn } from '../editor/findings.ts'
import { ask, pick, required, tell } from '../messages.ts'
import { chooseFolder, settleTrust } from './choose-folder.ts'
import { askAboutPlan, askQuestion, followRun } from './follow-run.ts'
import { type Command, subjectOf } from './parts.ts'

export const runCommands = {
  async review(parts, from) {
    const folder = await chooseFolder(parts, from)
    if (folder && (await settleTrust(parts, folder, 'Only Analyse')))
      await followRun(parts, folder, await parts.host.call('run/review', folder.param))
  },

  async cancel({ host, state }, from) {
    const { job, run } = subjectOf(from)
    const given = job ?? run
    if (given) return host.call('job/cancel', { id: given.id })
    const jobs = (await Promise.all(state.folders.map(({ param }) => host.call('job/list', param)))).flat()
    if (jobs.length === 0) return tell('info', 'Nothing is running.')
    const items = jobs.map(({ id, title, folder }) => ({ label: title, description: folder, value: id }))
    const id = jobs.length === 1 && jobs[0]?.here ? jobs[0].id : await pick('Cancel which?', items)
    return id && host.call('job/cancel', { id })
  },

  async openReport(parts, from) {
    const given = subjectOf(from).run
    const folder = given ? null : await chooseFolder(parts, from)
    const run = given ?? (folder && (await parts.host.call('run/latest', folder.param)))
    if (run) await parts.reports.open('run', run.id)
    else if (folder) tell('info', `${folder.name} has had no review or task yet.`)
  },

  async steer({ host }, from) {
    const { id } = subjectOf(from).run!
    const text = await ask('Tell the agent', 'It reads this before its next step.')
    if (text) await host.call('run/steer', { id, text })
  },

  confirmPlan: (parts, from) => askAboutPlan(parts, subjectOf(from).run!),

  answer: (parts, from) => askQuestion(parts, subjectOf(from).run!, subjectOf(from).question!),

  async seeFix({ host, diffs }, from) {
    const { changeId, path } = (from as FoundIn).finding
    const change = await host.call('change/show', { id: changeId! })
    await diffs.open(change, change.files.find((file) => file.path === path)?.path)
  },

  async dismissFinding({ host, state }, from) {
    const { folder, finding } = from as FoundIn
    const reason = await ask(
      `Dismiss: ${finding.message}`,
      'Why? Later reviews remember it, and the audit log records it.',
      {
        validateInput: required('a reason'),
      },
    )
    if (!reason) return
    await host.call('finding/dismiss', { ...folder.param, id: finding.id, reason })
    await state.refresh()
  },
} satisfies Record<string, Command>

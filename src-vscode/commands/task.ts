import { type TextEditor, window } from 'vscode'
import type { FoundIn } from '../editor/findings.ts'
import type { Folder } from '../folder.ts'
import { ask, confirm, pick, required, tell } from '../messages.ts'
import { chooseFolder, settleTrust } from './choose-folder.ts'
import { followRun } from './follow-run.ts'
import { chooseModel } from './models.ts'
import { type Command, type Parts, subjectOf } from './parts.ts'

/** What was typed for a task that has made no change yet. */
let draft = ''

/** Gives `{}` for the built-in agent. */
async function chooseAgent(parts: Parts): Promise<{ agent?: string } | undefined> {
  const { host } = parts
  const [{ model }, agents] = await Promise.all([host.call('status', {}), host.call('agent/list', {})])
  const choice = await pick<'own' | 'command' | (typeof agents)[number]>('Which agent?', [
    { label: "Countersign's agent", description: model?.model ?? 'choose a model first', value: 'own' },
    ...agents
      .toSorted((a, b) => Number(b.installed) - Number(a.installed))
      .map((value) => ({ label: value.name, description: value.installed ? '' : 'not installed', value })),
    { label: 'Another agent…', description: 'any that speaks the Agent Client Protocol', value: 'command' },
  ])
  if (choice === 'own') return model || (await chooseModel(parts)) ? {} : undefined
  if (choice === 'command') {
    const agent = await ask('Another agent', 'The command that starts it.')
    return agent ? { agent } : undefined
  }
  if (choice?.installed === false) return tell('info', `${choice.name} is not installed. ${choice.install}`)
  return choice && { agent: choice.id }
}

/** The selected lines or, with no selection, the file. */
function contextIn(folder: Folder, editor: TextEditor | undefined) {
  const path = editor && folder.pathOf(editor.document.uri)
  if (!path) return []
  const ranges = editor.selections
    .filter(({ isEmpty }) => !isEmpty)
    .map(({ start, end }) => ({
      path,
      startLine: start.line + 1,
      // A selection of whole lines ends at the start of the next.
      endLine: end.character === 0 ? end.line : end.line + 1,
    }))
  return ranges.length > 0 ? ranges : [{ path }]
}

/** The agent reads the file on disk, where the selected lines may be others. */
async function isSaved({ document }: TextEditor): Promise<boolean> {
  if (!document.isDirty) return true
  const choice = await confirm(
    'Save the file first?',
    'The agent reads it as it is on disk.',
    'Save and Go On',
  )
  return choice !== undefined && document.save()
}

export const taskCommands = {
  async task(parts, from) {
    const editor = window.activeTextEditor
    const around = subjectOf(from).folder ?? parts.state.folderHolding(editor?.document.uri)
    const folder = await chooseFolder(parts, { folder: around })
    if (!folder) return
    const context = contextIn(folder, editor)
    if (editor && context.length > 0 && !(await isSaved(editor))) return
    const places = context.map((place) =>
      'endLine' in place ? `${place.path}:${place.startLine}-${place.endLine}` : place.path,
    )
    const prompt = `What should be done?${places.length > 0 ? ` The agent is shown ${places.join(', ')}.` : ''}`
    const request = await ask(`A task in ${folder.name}`, prompt, {
      value: draft,
      validateInput: required('a task'),
    })
    if (!request) return
    draft = request
    const who = await chooseAgent(parts)
    if (!who || !(await settleTrust(parts, folder))) return
    const run = await parts.host.call('run/task', {
      ...folder.param,
      ...who,
      request,
      context,
      confirmPlan: !who.agent,
    })
    const { changeIds } = await followRun(parts, folder, run)
    if (changeIds.length > 0 && draft === request) draft = ''
  },

  async fixFinding(parts, from) {
    const { folder, finding } = from as FoundIn
    const who = await chooseAgent(parts)
    if (!who || !(await settleTrust(parts, folder))) return
    await followRun(
      parts,
      folder,
      await parts.host.call('finding/fix', { ...folder.param, ...who, id: finding.id }),
    )
  },
} satisfies Record<string, Command>

import { workspace } from 'vscode'
import type { Change } from '../contract.ts'
import { sideAt } from '../editor/revision-uri.ts'
import type { Folder } from '../folder.ts'
import { type Buttons, confirm, tell } from '../messages.ts'
import { count, oneLine, paragraphs } from '../text.ts'
import { unsavedParam } from '../unsaved.ts'
import { changeFor, isInSight, tellMovedOn } from './choose-change.ts'
import { chooseFolder, oneOf, settleTrust } from './choose-folder.ts'
import { type Command, type Parts, subjectOf } from './parts.ts'
import { withProgress } from './progress.ts'

const named = (changes: Change[]) =>
  changes.length === 1 ? `"${changes[0]?.title}"` : count(changes.length, 'change')

function commandsNote(changes: Change[]) {
  const commands = changes.flatMap((change) => change.commands)
  return (
    commands.length > 0 &&
    `These commands then run in your folder, and can't be undone:\n${commands.join('\n')}`
  )
}

function nextChange({ diffs }: Parts, folder: Folder | undefined): Buttons {
  const next = folder?.changes.findLast(({ open, inPlace }) => open && !inPlace)
  return next ? { 'Next Change': () => diffs.open(next) } : {}
}

async function folderFor(parts: Parts, change: Change, from: unknown): Promise<Folder | undefined> {
  if (!workspace.isTrusted) return chooseFolder(parts, from)
  await parts.state.refresh()
  const folders = parts.state.foldersOf(change)
  if (folders.length === 0) tell('info', `Open the folder of ${change.projectName ?? 'its project'} first.`)
  return subjectOf(from).folder ?? oneOf(folders)
}

async function undo({ host, state }: Parts, id: string): Promise<void> {
  const { changes, notes } = await host.call('change/undo', { id, ...unsavedParam() })
  await state.refresh()
  tell('info', [`Undid ${named(changes)}.`, ...notes].join(' '))
}

async function apply(parts: Parts, folder: Folder, wanted: Change[]): Promise<void> {
  const { host, state } = parts
  if (!(await settleTrust(parts, folder, 'Apply Without Trusting'))) return
  const revisions = wanted.map(({ id, digest }) => ({ id, digest }))
  const { changes, notes } = await withProgress(
    state,
    `Applying ${named(wanted)}`,
    () => folder.jobs.find(({ kind }) => kind === 'proof')?.progress,
    (token) => host.call('change/apply', { ...folder.param, ...unsavedParam(), changes: revisions }, token),
  )
  await state.refresh()
  tell('info', [`Applied ${named(changes)}.`, ...notes].join(' '), {
    ...nextChange(parts, folder),
    Undo: () => undo(parts, changes[0]!.id),
  })
}

export const applyCommands = {
  async apply(parts, from) {
    const change = await changeFor(parts, from, 'apply')
    const folder = change && (await folderFor(parts, change, from))
    if (!change || !folder) return
    const { verdict, risk } = change
    const warning = paragraphs(
      verdict.tone === 'bad' && `${verdict.headline}. Risk: ${risk.label}.`,
      commandsNote([change]),
    )
    const sure = !warning && isInSight(change, from)
    if (sure || (await confirm(`Apply "${change.title}"?`, warning, 'Apply')))
      await apply(parts, folder, [change])
  },

  async applyAll(parts, from) {
    const inTab = parts.state.changeWithId(sideAt(from)?.id ?? '')
    const folder = await (inTab ? folderFor(parts, inTab, from) : chooseFolder(parts, from))
    if (!folder) return
    const { changes, notes } = await parts.host.call('change/ready', folder.param)
    if (changes.length === 0) return tell('info', ['No change is ready to apply.', ...notes].join(' '))
    const moved = changes.find(({ id, digest }) => (parts.diffs.seen.get(id) ?? digest) !== digest)
    if (moved) return tellMovedOn(parts, moved)
    const list = changes.map(({ title, verdict }) => `• ${oneLine(title)} (${verdict.headline})`).join('\n')
    const question = `Apply ${count(changes.length, 'change')} to ${folder.name}?`
    if (await confirm(question, paragraphs(list, ...notes, commandsNote(changes)), 'Apply All'))
      await apply(parts, folder, changes)
  },

  async skip(parts, from) {
    const change = await changeFor(parts, from, 'skip')
    if (!change || !(isInSight(change, from) || (await confirm(`Skip "${change.title}"?`, '', 'Skip'))))
      return
    await parts.host.call('change/skip', { id: change.id, digest: change.digest })
    await parts.state.refresh()
    tell('info', `Skipped "${change.title}".`, nextChange(parts, parts.state.foldersOf(change)[0]))
  },

  async undo(parts, from) {
    const change = await changeFor(parts, from, 'undo')
    if (!change || !(await folderFor(parts, change, from))) return
    if (isInSight(change, from) || (await confirm(`Undo "${change.title}"?`, '', 'Undo')))
      await undo(parts, change.id)
  },
} satisfies Record<string, Command>

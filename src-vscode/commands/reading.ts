import { commands, Range, window } from 'vscode'
import { activeSide, sideAt } from '../editor/revision-uri.ts'
import { revisionInView } from './choose-change.ts'
import { type Command, type Parts, subjectOf } from './parts.ts'

async function latest(parts: Parts, from: unknown) {
  const seen = await revisionInView(parts, from)
  return seen && parts.host.call('change/show', { id: seen.id })
}

export const readingCommands = {
  async openChange(parts, from) {
    const change = await latest(parts, from)
    const wanted = subjectOf(from).path ?? sideAt(from)?.path
    if (change) await parts.diffs.open(change, change.files.find(({ path }) => path === wanted)?.path)
  },

  async nextFile(parts, from) {
    const change = await latest(parts, from)
    if (!change) return
    const paths = change.files.map(({ path }) => path)
    const index = paths.indexOf((sideAt(from) ?? activeSide())?.path ?? '')
    await parts.diffs.open(change, paths[(index + 1) % paths.length])
  },

  /** The user's own work is shown in their own editor, where they can go on with it. */
  async openPlace({ state, diffs }, from) {
    const { change, path, line = 1 } = subjectOf(from)
    if (!change || !path) return
    const file = change.files.find((each) => each.path === path)
    const own = state.folders.find(({ work }) => work?.change.id === change.id)
    const folder = own ?? state.foldersOf(change)[0]
    if (file && (!own || file.kind === 'deleted')) await diffs.open(change, path, line)
    else if (folder && folder.pathOf(folder.fileAt(path)) !== null)
      await window.showTextDocument(folder.fileAt(path), { selection: new Range(line - 1, 0, line - 1, 0) })
  },

  async why(parts, from) {
    const change = await latest(parts, from)
    if (!change) return
    parts.state.select(change)
    await commands.executeCommand('countersign.decision.focus')
  },

  async openChangeReport(parts, from) {
    const seen = await revisionInView(parts, from)
    if (seen) await parts.reports.open('change', seen.id)
  },
} satisfies Record<string, Command>

import { commands } from 'vscode'
import type { Folder } from '../folder.ts'
import { type Params, problemOf } from '../host/process.ts'
import { type Buttons, tell } from '../messages.ts'
import { messageOf } from '../text.ts'
import { saveAllIn, unsavedIn, unsavedParam } from '../unsaved.ts'
import { chooseFolder, settleTrust } from './choose-folder.ts'
import type { Command, Parts } from './parts.ts'
import { withProgress } from './progress.ts'

type Source = Params<'work/prove'>['source']

async function proveIn(parts: Parts, folder: Folder, source: Source): Promise<void> {
  const { host, state, diffs } = parts
  const leftOut = unsavedIn(folder).length > 0
  const saveAndProve: Buttons = {
    'Save and Prove Again': async () => (await saveAllIn(folder)) && proveIn(parts, folder, source),
  }
  const proof = await withProgress(
    state,
    `Proving ${folder.name}`,
    () => folder.jobs.find(({ kind }) => kind === 'proof')?.progress,
    (token) => host.call('work/prove', { ...folder.param, ...unsavedParam(), source }, token),
  ).then(undefined, (error: unknown) => {
    if (!leftOut || problemOf(error) !== 'invalid') throw error
    // All of the work may be in buffers.
    tell('warning', messageOf(error), saveAndProve)
  })
  if (!proof) return
  const { change, notes } = proof
  diffs.seen.delete(change.id)
  state.select(change)
  await state.refresh()
  const { headline, tone } = change.verdict
  if (notes.length === 0 && tone !== 'bad') return
  tell('warning', [`${headline}.`, ...notes].join(' '), {
    ...(leftOut && saveAndProve),
    Details: () => commands.executeCommand('countersign.why', { change }),
  })
}

const proving =
  (source: Source): Command =>
  async (parts, from) => {
    const folder = await chooseFolder(parts, from)
    if (folder && (await settleTrust(parts, folder))) await proveIn(parts, folder, source)
  }

export const proveCommands = {
  prove: proving('branch'),
  proveUncommitted: proving('uncommitted'),
  proveStaged: proving('staged'),
}

import { posix } from 'node:path'
import { commands, Range, type TextDocumentContentProvider, type Uri, window } from 'vscode'
import type { Change, FileSides } from '../contract.ts'
import { tell } from '../messages.ts'
import type { State } from '../state.ts'
import { oneLine } from '../text.ts'
import { type Side, sideAt, sideInTab, uriOf } from './revision-uri.ts'

const LONGEST_TITLE = 50

/** Shows changes in VS Code's own diff editor. */
export class Diffs implements TextDocumentContentProvider {
  readonly #state: State
  /** For each change, the digest of the revision that was opened last. */
  readonly seen = new Map<string, string>()
  /** The revision that was read last, since its files are opened one after another. */
  #read: { key: string; files: FileSides[] } | undefined

  constructor(state: State) {
    this.#state = state
  }

  async fileOf({
    id,
    revision,
    path,
  }: Pick<Side, 'id' | 'revision' | 'path'>): Promise<FileSides | undefined> {
    const key = `${id} ${revision}`
    if (this.#read?.key !== key)
      this.#read = { key, files: await this.#state.host.call('change/files', { id, revision }) }
    return this.#read.files.find((file) => file.path === path)
  }

  async provideTextDocumentContent(uri: Uri): Promise<string> {
    const side = sideAt(uri)!
    if (!this.seen.has(side.id)) this.seen.set(side.id, side.digest)
    const file = await this.fileOf(side)
    if (file?.whyHidden) return side.side === 'after' ? file.whyHidden : ''
    return file?.[side.side] ?? ''
  }

  async open(change: Change, path = change.files[0]?.path, line?: number): Promise<void> {
    const { id, digest, revision, files } = change
    this.#state.select(change)
    this.seen.set(id, digest)
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs)
    const outdated = tabs.filter(
      ({ input }) => sideInTab(input)?.id === id && sideInTab(input)?.digest !== digest,
    )
    await window.tabGroups.close(outdated)
    if (path === undefined)
      return tell('info', `"${change.title}" edits no file. The side bar says what it does.`)
    const index = files.findIndex((file) => file.path === path)
    const place = files.length > 1 ? ` (${index + 1} of ${files.length})` : ''
    const title =
      change.title.length > LONGEST_TITLE ? `${change.title.slice(0, LONGEST_TITLE)}…` : change.title
    await commands.executeCommand(
      'vscode.diff',
      uriOf({ id, digest, revision, path, side: 'before' }),
      uriOf({ id, digest, revision, path, side: 'after' }),
      oneLine(`${posix.basename(path)}${place}: ${title}${revision > 1 ? `, revision ${revision}` : ''}`),
      { selection: line && new Range(line - 1, 0, line - 1, 0) },
    )
  }
}

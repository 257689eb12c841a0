import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { Refusal } from '../core/refusal.ts'
import { digestOf, type FileEdit, isExecutable } from '../core/revision.ts'
import { runGit } from '../project/run-git.ts'
import { removeTree } from './disk.ts'
import { type GitSetting, gitConfigText } from './git-settings.ts'
import type { Place, Written } from './layout.ts'
import { written } from './repository.ts'

/** A proof goes back and forth between a few sets of edits, and a large repository's index takes megabytes. */
const REMEMBERED = 4

const HEAD_FORMAT = '--format=%T%n%P%n%an <%ae> %ad%n%cn <%ce> %cd%n%B'

type Files = Map<string, Written>

const gitMode = ({ mode }: FileEdit) => (isExecutable(mode) ? '100755' : '100644')

const quoted = (path: string) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

const data = (bytes: Uint8Array) => [`data ${bytes.length}\n`, bytes, '\n']

/** Prints the id of each new file, and then the commit's. */
function importStream(head: string, edits: readonly FileEdit[]): Buffer {
  const [, tree, parents = '', author, committer, ...message] = head.split('\n')
  const parts = [
    ...edits.flatMap(({ next }, index) =>
      next ? [`blob\nmark :${index + 2}\n`, ...data(next), `get-mark :${index + 2}\n`] : [],
    ),
    `commit refs/heads/edited\nmark :1\nauthor ${author}\ncommitter ${committer}\n`,
    ...data(Buffer.from(message.slice(0, -1).join('\n'))),
    ...(parents.match(/\w+/g) ?? []).map((parent, index) => `${index === 0 ? 'from' : 'merge'} ${parent}\n`),
    `M 040000 ${tree} ""\n`,
    ...edits.map(
      (edit, index) => `${edit.next ? `M ${gitMode(edit)} :${index + 2}` : 'D'} ${quoted(edit.path)}\n`,
    ),
    '\nget-mark :1\n',
  ]
  return Buffer.concat(parts.map((part) => Buffer.from(part)))
}

/**
 * Makes git in the workspace see edits as part of HEAD, which keeps its id, message and tags. Otherwise a test
 * that wants a clean tree would fail on whichever side of a proof has the edits, and so break or prove anything.
 * The objects are made in a folder that no check can write to, since git would obey a config left there.
 */
export class EditedHead {
  readonly #place: Place
  readonly #index: string | undefined
  readonly #made = new Map<string, Files>()
  #head: Promise<string> | undefined

  constructor(place: Place, real: { index: string | undefined; stores: string[]; settings: GitSetting[] }) {
    this.#place = place
    this.#index = real.index
    removeTree(place.git)
    for (const folder of ['objects/info', 'refs']) mkdirSync(`${place.git}/${folder}`, { recursive: true })
    writeFileSync(`${place.git}/HEAD`, 'ref: refs/heads/edited\n')
    writeFileSync(`${place.git}/objects/info/alternates`, `${real.stores.join('\n')}\n`)
    const format = real.settings.filter(([key]) => /^extensions\.objectformat$|formatversion$/.test(key))
    writeFileSync(`${place.git}/config`, gitConfigText([...format, ['fastimport.unpacklimit', '0']]))
  }

  /** What `.git` needs for these edits, whose paths are from the top. Nothing before the first commit. */
  async entriesFor(edits: FileEdit[]): Promise<Files> {
    if (edits.length === 0) return new Map()
    const key = digestOf({ edits, commands: [], barePatch: null })
    const entries =
      this.#made.get(key) ??
      (await this.#make(edits).catch((error: unknown): Files => {
        if (error instanceof Refusal) return new Map()
        throw error
      }))
    this.#made.delete(key)
    this.#made.set(key, entries)
    if (this.#made.size > REMEMBERED) this.#made.delete(this.#made.keys().next().value!)
    return entries
  }

  async #make(edits: FileEdit[]): Promise<Files> {
    const { top, git } = this.#place
    const head = await (this.#head ??= runGit(top, [
      'rev-list',
      '-1',
      '--date=raw',
      HEAD_FORMAT,
      'HEAD',
      '--',
    ]).then(String))
    const printed = await runGit(
      git,
      ['--git-dir=.', 'fast-import', '--quiet', '--force'],
      importStream(head, edits),
    )
    const ids = printed.toString().trim().split('\n')
    const commit = ids.pop() ?? ''
    const staged = edits.map(
      (edit) =>
        `${edit.next ? `${gitMode(edit)} ${ids.shift()}` : `0 ${'0'.repeat(commit.length)}`}\t${edit.path}\0`,
    )
    if (this.#index) copyFileSync(this.#index, `${git}/index`)
    await runGit(git, ['--git-dir=.', 'update-index', '-z', '--index-info'], staged.join(''))
    return new Map([
      ['.git/index', written(readFileSync(`${git}/index`))],
      [`.git/refs/replace/${/\w+$/m.exec(head)?.[0]}`, written(`${commit}\n`)],
    ])
  }
}

// A workspace's .git is its own. It starts with the real one's refs and index, and borrows its objects.
import { realpathSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { bytesOf } from '../core/bytes.ts'
import { REGULAR_FILE } from '../core/revision.ts'
import { pathInside } from '../platform/files.ts'
import { foldersAbove } from '../project/paths.ts'
import { childPath, entriesOf, ifReadable, statsOf, textAt } from './disk.ts'
import { excludesFileOf, type GitSetting, gitConfigText } from './git-settings.ts'
import { copyOf, FOLDER, type Layout, type Place, type Written } from './layout.ts'

const SHARED = /^(packed-refs|shallow|refs|reftable|info)$/
const OF_WORKTREE = /^((\w+_)?HEAD|index|sharedindex\.\w+|info)$/

/** A copied file has the size and time that the index knows, and another inode. */
const FOR_A_COPY: GitSetting[] = [
  ['core.checkstat', 'minimal'],
  ['core.trustctime', 'false'],
  ['gc.auto', '0'],
]

export const written = (content: string | Uint8Array): Written => ({
  kind: 'written',
  bytes: typeof content === 'string' ? bytesOf(content) : content,
  mode: REGULAR_FILE,
})

/** In a linked worktree or a submodule, `.git` is a file that names the real folder. */
function gitFoldersOf(worktree: string): { own: string; common: string } {
  const own = resolve(worktree, /^gitdir: (.*)/.exec(textAt(`${worktree}/.git`))?.[1] ?? '.git')
  return { own, common: resolve(own, textAt(`${own}/commondir`).trim()) }
}

/** A folder of objects, and those that it borrows from in turn. */
function objectStores(first: string): string[] {
  const stores = new Set<string>()
  function add(folder: string) {
    const real = ifReadable(() => realpathSync.native(folder))
    if (real === null || basename(real) !== 'objects' || stores.has(real)) return
    stores.add(real)
    for (const line of textAt(`${real}/info/alternates`).match(/^[^#\n].*/gm) ?? []) add(resolve(real, line))
  }
  add(first)
  return [...stores]
}

/** Adds the `.git` of the repository at `folder` to the layout. Returns the folders that it borrows objects from. */
export function addRepository(
  place: Place,
  layout: Layout,
  folder: string,
  settings: GitSetting[],
): string[] {
  const { own, common } = gitFoldersOf(`${place.top}/${folder}`)
  const git = childPath(folder, '.git')
  const stores = objectStores(`${common}/objects`)

  function copy(from: string, to: string, wanted = /^(?!.*\.lock$)/) {
    layout.set(to, FOLDER)
    for (const { name } of entriesOf(from).filter((entry) => wanted.test(entry.name))) {
      const stats = statsOf(`${from}/${name}`)
      if (stats?.isDirectory()) copy(`${from}/${name}`, `${to}/${name}`)
      else if (stats?.isFile())
        layout.set(`${to}/${name}`, {
          ...copyOf(stats, { ignored: true, noise: true }),
          from: `${from}/${name}`,
        })
    }
  }

  copy(common, git, SHARED)
  copy(own, git, OF_WORKTREE)
  if (stores.length === 0) return []
  for (const name of ['hooks', 'info', 'objects', 'objects/info']) layout.set(`${git}/${name}`, FOLDER)
  const borrowed = folder === '' ? [...stores, `${place.git}/objects`] : stores
  layout.set(`${git}/objects/info/alternates`, written(`${borrowed.join('\n')}\n`))
  layout.set(`${git}/config`, written(gitConfigText([...settings, ...FOR_A_COPY])))
  // The sandbox hides the user's own list.
  const excluded = [excludesFileOf(settings), `${common}/info/exclude`].map(textAt)
  layout.set(`${git}/info/exclude`, written(excluded.join('\n')))
  // Where the sandbox shows the copy at the project's path, it needs a place to show the real objects at.
  for (const inside of stores.flatMap((store) => pathInside(place.top, store) ?? []))
    for (const above of foldersAbove(`${inside}/`)) if (!layout.has(above)) layout.set(above, FOLDER)
  return stores
}

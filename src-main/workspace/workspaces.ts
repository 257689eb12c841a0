import { mkdir, realpath, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { withStep } from '../core/edits/edit-stack.ts'
import type { Workspace } from '../core/ports.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileEdit } from '../core/revision.ts'
import { readProjectFile } from '../project/files.ts'
import { nullIfMissing } from '../project/missing.ts'
import { resolveInProject } from '../project/paths.ts'
import { gitConfigText, gitSettingsOf, isPersonal } from './git-settings.ts'
import { historyOf } from './history.ts'
import { workspaceJobs } from './jobs.ts'
import { searchFiles } from './search.ts'
import { takeSlot } from './slots.ts'
import type { Links } from './tree.ts'

export { cleanWorkspaces } from './slots.ts'

export interface HeldWorkspace extends Workspace {
  /** A folder beside the copy, which lasts as long as that does. */
  readonly slot: string
  /** Makes it the project as that is now, with no edits. */
  sync(signal: AbortSignal): Promise<void>
  release(): Promise<void>
}

/**
 * A synced copy of the project that no one else, in any process, uses until it is released. Copies of a
 * `series` are kept apart from the others, so that its user finds one at the same path each time.
 */
export async function acquireWorkspace(
  home: string,
  given: string,
  signal: AbortSignal,
  series?: string,
): Promise<HeldWorkspace> {
  signal.throwIfAborted()
  await mkdir(home, { recursive: true, mode: 0o700 })
  const projectRoot = (await realpath(given).catch(nullIfMissing)) ?? given
  const { slot, place, free } = await takeSlot(await realpath(home), projectRoot, series)
  const root = resolve(place.copy, place.prefix)
  const gitConfig = join(slot, 'gitconfig')
  let worker: ReturnType<typeof workspaceJobs.borrow> | null = workspaceJobs.borrow()
  let links: Links = { linkedFolders: [], outsideTargets: [], gitObjects: [] }
  // Until someone asks where the workspace is, nothing can have run in it, and `setEdits` need not walk it.
  let exposed = false

  function held() {
    if (!worker) throw new Error('The workspace was used after its release.')
    return worker
  }

  const workspace: HeldWorkspace = {
    get root() {
      exposed = true
      return root
    },
    projectRoot,
    slot: dirname(place.manifest),
    get top() {
      exposed = true
      return place.copy
    },
    get git() {
      return { objects: links.gitObjects, config: gitConfig }
    },
    get linkedFolders() {
      return links.linkedFolders
    },
    get outsideTargets() {
      return links.outsideTargets
    },
    history: historyOf(projectRoot),
    list: async () => held().run('list', []),
    resolve: (path) => resolveInProject(root, path),
    read: (path) => readProjectFile(root, path),
    async write(path, bytes) {
      const resolved = await workspace.resolve(path)
      await held().run('write', [resolved, bytes])
    },
    search: async (pattern, options) => searchFiles(root, new Set(await workspace.list()), pattern, options),
    async capture(guard) {
      if (!exposed) return []
      const { edits, refused } = await held().run('changesOnDisk', [])
      const taken: FileEdit[] = []
      for (const edit of edits) {
        try {
          await guard?.(edit)
          taken.push(edit)
        } catch (error) {
          if (!(error instanceof Refusal)) throw error
          refused.push({ path: edit.path, reason: error.message })
        }
      }
      if (taken.length + refused.length > 0)
        await workspace.setEdits(withStep(await workspace.edits(), taken))
      return refused
    },
    edits: async () => held().run('edits', []),
    setEdits: async (edits) => held().run('setEdits', [edits, exposed]),
    treeHash: async () => held().run('treeHash', []),
    async sync(syncSignal) {
      if (held().stopped) worker = workspaceJobs.borrow()
      const settings = await gitSettingsOf(projectRoot)
      await writeFile(gitConfig, gitConfigText(settings.filter(isPersonal)))
      links = await held().run('sync', [place, settings], syncSignal)
    },
    async release() {
      const last = worker
      if (!last) return
      worker = null
      await last.release()
      await free()
    },
  }
  try {
    await workspace.sync(signal)
  } catch (error) {
    await workspace.release()
    throw error
  }
  return workspace
}

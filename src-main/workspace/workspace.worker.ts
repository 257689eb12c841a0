// Holds the tree of the one workspace that has borrowed this thread.
import type { FileEdit } from '../core/revision.ts'
import type { GitSetting } from './git-settings.ts'
import type { Place } from './layout.ts'
import { WorkspaceTree } from './tree.ts'

export { removeTree } from './disk.ts'

let tree: WorkspaceTree

export async function sync(place: Place, settings: GitSetting[]) {
  tree = await WorkspaceTree.sync(place, settings)
  return tree.links
}

export const list = () => tree.list()
export const write = (path: string, bytes: Uint8Array | null) => tree.write(path, bytes)
export const changesOnDisk = () => tree.changesOnDisk()
export const edits = () => tree.edits()
export const setEdits = (wanted: readonly FileEdit[], exposed: boolean) => tree.setEdits(wanted, exposed)
export const treeHash = () => tree.hash()

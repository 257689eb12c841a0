import { parentPort } from 'node:worker_threads'
import type { SignedEdit } from '../core/edits/signed-edits.ts'
import type { Scope } from '../core/project.ts'
import { errorCode, Refusal, type RefusalCode } from '../core/refusal.ts'
import type { FileEdit } from '../core/revision.ts'
import { removeTree } from '../workspace/disk.ts'
import type { Place } from '../workspace/layout.ts'
import { WorkspaceTree } from '../workspace/tree.ts'

let tree: WorkspaceTree

const jobs = {
  async sync(place: Place) {
    tree = await WorkspaceTree.sync(place)
    return { linkedFolders: tree.linkedFolders, outsideTargets: tree.outsideTargets }
  },
  list: () => tree.list(),
  write: (path: string, bytes: Uint8Array | null) => tree.write(path, bytes),
  edits: () => tree.edits(),
  setEdits: (edits: readonly FileEdit[], exposed: boolean) => tree.setEdits(edits, exposed),
  treeHash: () => tree.hash(),
  /** Answers once every job before it is done. */
  drain: () => {},
  removeTree,
  sortPaths: (joined: string) => joined.split('\0').sort().join('\0'),
  scan: async (root: string, scope: Scope, cacheFolder: string | null) =>
    (await import('./scan-files.ts')).scanInBatches(root, scope, cacheFolder),
  merge: async (base: Uint8Array, ours: Uint8Array, theirs: Uint8Array) =>
    (await import('../core/edits/merge.ts')).mergeBytes(base, ours, theirs),
  cover: async (edit: FileEdit, signed: SignedEdit[]) =>
    (await import('../core/edits/signed-edits.ts')).coverEdit(edit, signed),
  diff: async (edits: readonly FileEdit[]) => (await import('./patch-write.ts')).unifiedDiff(edits),
  readPatch: async (bytes: Uint8Array, root: string | null, baseFiles: Record<string, string>) =>
    (await import('./patch/to-edits.ts')).patchToEdits(bytes, root, baseFiles),
}

export type Jobs = typeof jobs
export type Reply = { value: unknown } | { refusal: RefusalCode; message: string } | { error: unknown }

async function answer(name: keyof Jobs, args: unknown[]): Promise<Reply> {
  try {
    return { value: await (jobs[name] as (...args: unknown[]) => unknown)(...args) }
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.code, message: error.message }
    if (errorCode(error) !== 'ENOSPC') return { error }
    return {
      refusal: 'unavailable',
      message: "The disk that holds Countersign's data is full. Free some space and try again.",
    }
  }
}

let queue = Promise.resolve()
parentPort!.on('message', ({ name, args }: { name: keyof Jobs; args: unknown[] }) => {
  queue = queue.then(async () => parentPort!.postMessage(await answer(name, args)))
})

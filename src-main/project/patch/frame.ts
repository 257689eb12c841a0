// git names files from the top of the repository unless asked not to, and other tools from where they ran.
import { join } from 'node:path'
import { withLineEnds } from '../../core/edits/byte-lines.ts'
import { blobId } from '../../core/edits/git-binary.ts'
import { outsideProject } from '../edit-rules.ts'
import { readProjectFile } from '../files.ts'
import { exists, foldersAbove, tidyPath } from '../paths.ts'
import type { FilePatch } from './parse.ts'

/** Whether `bytes`, with either kind of line end, are the blob that `id` starts to name. */
export const isBlob = (bytes: Uint8Array, id: string): boolean =>
  [bytes, withLineEnds(bytes, '\n')].some((form) =>
    ['sha1', 'sha256'].some((algorithm) => blobId(form, algorithm).startsWith(id)),
  )

/** 2 if the file that the patch was made from is in `folder`, and 1 if only its name is. */
async function fileFit(folder: string, { kind, source, paths, blobs }: FilePatch): Promise<number> {
  const path = tidyPath(source ?? paths[0]!)
  if (kind === 'create' || !(await exists(join(folder, path)))) return 0
  const bytes = blobs && (await readProjectFile(folder, path).catch(() => null))
  return bytes && isBlob(bytes, blobs.old) ? 2 : 1
}

async function folderFit(folder: string, { paths }: FilePatch): Promise<number> {
  const there = await Promise.all(
    foldersAbove(tidyPath(paths[0]!)).map((above) => exists(join(folder, above))),
  )
  return there.filter(Boolean).length
}

async function isFromTop(root: string, prefix: string, patches: FilePatch[]): Promise<boolean> {
  const named = patches.some(({ paths }) => paths[0]!.startsWith(prefix))
  if (named && !(await exists(join(root, prefix)))) return true
  const top = join(root, '../'.repeat(prefix.split('/').length - 1))
  // The files that it edits tell best. A patch that only adds files has just their folders to go by.
  for (const fit of [fileFit, folderFit]) {
    const leanings: number[] = []
    for (const patch of patches) leanings.push((await fit(top, patch)) - (await fit(root, patch)))
    if (leanings.some((leaning) => leaning !== 0)) return leanings.some((leaning) => leaning > 0)
  }
  return false
}

/** Names the patches' files from `root`, which is `prefix` in its repository. One outside it is refused. */
export async function nameFromProject(root: string, prefix: string, patches: FilePatch[]): Promise<void> {
  if (prefix === '' || !(await isFromTop(root, prefix, patches))) return
  const named = patches.flatMap(({ paths, source }) => [source ?? [], paths[0]!].flat())
  const outside = new Set(named.filter((path) => !tidyPath(path).startsWith(prefix)))
  if (outside.size > 0) throw outsideProject([...outside], prefix)
  const local = (path: string) => tidyPath(path).slice(prefix.length)
  for (const patch of patches) {
    patch.paths = [local(patch.paths[0]!)]
    patch.source &&= local(patch.source)
  }
}

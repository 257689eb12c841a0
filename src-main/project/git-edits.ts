import { isUtf8 } from 'node:buffer'
import { hasCrlf, withLineEnds } from '../core/edits/byte-lines.ts'
import { Refusal } from '../core/refusal.ts'
import type { FileEdit } from '../core/revision.ts'
import { outsideProject, refuseLinkOrSubmodule, refuseTooManyFiles } from './edit-rules.ts'
import { readProjectFile } from './files.ts'
import { checkOut, permissions, type Side } from './git-checkout.ts'
import { resolveInProject } from './paths.ts'
import { recordsOf, runGit } from './run-git.ts'

// .gitmodules may tell git to overlook a submodule's new commit.
const DIFF = ['diff-tree', '-r', '-z', '--raw', '--ignore-submodules=none']

export async function changedSides(root: string, flags: string[]): Promise<[Side, Side][]> {
  const listing = await runGit(root, [...DIFF, ...flags])
  const records = recordsOf(listing)
  if (!isUtf8(listing)) {
    const name = records.find((record) => record.includes('\uFFFD'))
    throw new Refusal('invalid', `The file name ${name} is not UTF-8. Leave that file out, or rename it.`)
  }
  const pairs: [Side, Side][] = []
  for (let at = 0; at < records.length;) {
    const [oldMode, newMode, oldBlob, newBlob, status] = records[at++]!.slice(1).split(' ')
    const oldPath = records[at++]!
    const newPath = status!.startsWith('R') ? records[at++]! : oldPath
    pairs.push([
      { path: oldPath, mode: oldMode!, blob: oldBlob! },
      { path: newPath, mode: newMode!, blob: newBlob! },
    ])
  }
  return pairs
}

/** Refuses commits that also change files outside the project, which is `prefix` in its repository. */
export async function refuseOutside(root: string, prefix: string, from: string, to: string): Promise<void> {
  const paths = (await changedSides(root, [from, to])).map(([{ path }]) => path)
  const outside = paths.filter((path) => !path.startsWith(prefix))
  if (outside.length > 0) throw outsideProject(outside, prefix)
}

/** What changed in the project's part of the repository between two commits, as a checkout would write it. */
export async function editsBetween(root: string, from: string, to: string): Promise<FileEdit[]> {
  const pairs = await changedSides(root, ['-M', '--relative', from, to])
  refuseTooManyFiles(pairs.length)
  for (const { path, mode } of pairs.flat()) refuseLinkOrSubmodule(path, mode)
  const folder = new Map<string, Uint8Array | null>()
  for (const [{ path }] of pairs) folder.set(path, await readProjectFile(root, path))
  const sidesAt = (end: 0 | 1) =>
    checkOut(
      root,
      pairs.map((pair) => pair[end]),
      (path) => folder.get(path) ?? null,
      { ownAttributes: true },
    )
  const old = await sidesAt(0)
  // A new version follows the old one in the folder, unless git itself held that one with CRLF.
  for (const [before, after] of pairs)
    folder.set(
      after.path,
      hasCrlf(old.get(before)?.stored ?? null) ? null : (folder.get(before.path) ?? null),
    )
  const changed = await sidesAt(1)

  const edits: FileEdit[] = []
  for (const [before, after] of pairs) {
    const [source, path] = await Promise.all([
      resolveInProject(root, before.path),
      resolveInProject(root, after.path),
    ])
    let [base, next] = [old.get(before)?.bytes ?? null, changed.get(after)?.bytes ?? null]
    // A checkout can have CRLF from settings that git no longer has.
    if (base && !hasCrlf(base) && !hasCrlf(next) && hasCrlf(folder.get(path) ?? null)) {
      base = withLineEnds(base, '\r\n')
      next = withLineEnds(next, '\r\n')
    }
    const [baseMode, mode] = [permissions(base ? before : after), permissions(next ? after : before)]
    if (source === path) edits.push({ path, base, next, baseMode, mode })
    else {
      edits.push({ path: source, base, next: null, baseMode, mode: baseMode })
      edits.push({ path, base: null, next, baseMode: mode, mode, renamedFrom: source })
    }
  }
  return edits
}

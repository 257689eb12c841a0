import { hasCrlf, withLineEnds } from '../core/edits/byte-lines.ts'
import { limits } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import { EXECUTABLE_FILE, type FileEdit, REGULAR_FILE } from '../core/revision.ts'
import { changeTooLarge, refuseLinkOrSubmodule, refuseTooManyFiles } from './edit-rules.ts'
import { readResolved, tooLarge } from './files.ts'
import { resolveInProject } from './paths.ts'
import { recordsOf, runGit } from './run-git.ts'

export interface Side {
  path: string
  mode: string
  blob: string
}

export const ABSENT = '000000'

async function changedSides(root: string, from: string, to: string): Promise<[Side, Side][]> {
  const args = [
    'diff-tree',
    '-r',
    '-z',
    '--raw',
    '-M',
    '--relative',
    '--no-ext-diff',
    '--no-textconv',
    from,
    to,
  ]
  const records = recordsOf(await runGit(root, args))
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

export async function readBlobs(root: string, sides: Side[]): Promise<Map<string, Uint8Array>> {
  const request = sides.map(({ blob }) => `${blob}\n`).join('')
  const sizes = (await runGit(root, ['cat-file', '--batch-check=%(objectsize)'], request))
    .toString()
    .split('\n')
    .map(Number)
  for (const [index, { path }] of sides.entries()) {
    if (Number.isNaN(sizes[index]))
      throw new Refusal('not_found', `This clone lacks the content of ${path}. Fetch it and try again.`)
    if (sizes[index]! > limits.fileBytes) throw tooLarge(path)
  }
  // Both sides of each file are counted.
  if (sizes.reduce((sum, size) => sum + size, 0) > 2 * limits.patchBytes) throw changeTooLarge('This range')
  const output = await runGit(root, ['cat-file', '--batch'], request)
  const blobs = new Map<string, Uint8Array>()
  let at = 0
  for (const [index, { blob }] of sides.entries()) {
    const start = output.indexOf('\n', at) + 1
    blobs.set(blob, new Uint8Array(output.subarray(start, start + sizes[index]!)))
    at = start + sizes[index]! + 1
  }
  return blobs
}

export const permissions = ({ mode }: Side) => (mode === '100755' ? EXECUTABLE_FILE : REGULAR_FILE)

/** What changed in the project's part of the repository between two commits. */
export async function editsBetween(root: string, from: string, to: string): Promise<FileEdit[]> {
  const pairs = await changedSides(root, from, to)
  refuseTooManyFiles(pairs.length)
  const sides = pairs.flat().filter(({ mode }) => mode !== ABSENT)
  for (const { path, mode } of sides) refuseLinkOrSubmodule(path, mode)
  const blobs = await readBlobs(root, sides)
  const edits: FileEdit[] = []
  for (const [before, after] of pairs) {
    const [source, path] = await Promise.all([
      resolveInProject(root, before.path),
      resolveInProject(root, after.path),
    ])
    let [base, next] = [blobs.get(before.blob) ?? null, blobs.get(after.blob) ?? null]
    // With core.autocrlf, git stores LF and checks out CRLF.
    if (
      base &&
      !hasCrlf(base) &&
      !hasCrlf(next) &&
      hasCrlf((await readResolved(root, source))?.bytes ?? null)
    ) {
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

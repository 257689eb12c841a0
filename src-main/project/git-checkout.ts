import { limits } from '../core/limits.ts'
import { Refusal } from '../core/refusal.ts'
import { EXECUTABLE_FILE, REGULAR_FILE } from '../core/revision.ts'
import { type AttributeFiles, conversionsFor, isAttributeFile } from './conversions.ts'
import { changeTooLarge } from './edit-rules.ts'
import { type FileState, tooLarge } from './files.ts'
import { askGit, runGit, withoutFilters } from './run-git.ts'

export interface Side {
  path: string
  mode: string
  blob: string
}

export const ABSENT = '000000'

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

/**
 * Reads files out of git as they would be in this folder. `inFolder` gives what is there now. When the sides are
 * all of one commit, `ownAttributes` has the .gitattributes among them apply, in place of the folder's.
 */
export async function checkOut(
  root: string,
  sides: Side[],
  inFolder: (path: string) => Uint8Array | null,
  { ownAttributes = false } = {},
): Promise<Map<Side, FileState & { stored: Uint8Array }>> {
  const present = [...new Set(sides)].filter(({ mode }) => mode !== ABSENT)
  const blobs = await readBlobs(root, present)
  const attributeFiles: AttributeFiles = sides
    .filter(({ path }) => ownAttributes && isAttributeFile(path))
    .map(({ path, blob }) => [path, blobs.get(blob) ?? null])
  const paths = present.map(({ path }) => path)
  const { attributesOf, checkedOut } = await conversionsFor(root, paths, attributeFiles)

  async function contentOf({ path, blob }: Side): Promise<Uint8Array> {
    const bytes = await checkedOut(path, blobs.get(blob)!, inFolder(path))
    const { filter, ident, 'working-tree-encoding': encoding } = attributesOf(path)
    if (filter === 'lfs' || (ident !== 'set' && !encoding)) return bytes
    const [filtersOff, prefix] = await Promise.all([
      withoutFilters(root),
      askGit(root, ['rev-parse', '--show-prefix']),
    ])
    return runGit(root, [...filtersOff, 'cat-file', '--filters', `--path=${prefix}${path}`, blob])
  }

  const files = new Map<Side, FileState & { stored: Uint8Array }>()
  for (const side of present)
    files.set(side, { bytes: await contentOf(side), mode: permissions(side), stored: blobs.get(side.blob)! })
  return files
}

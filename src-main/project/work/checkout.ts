import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { sha256 } from '../../core/bytes.ts'
import { byteString, hasCrlf, withLineEnds } from '../../core/edits/byte-lines.ts'
import { Refusal } from '../../core/refusal.ts'
import type { FileState } from '../files.ts'
import { ABSENT, permissions, readBlobs, type Side } from '../git-edits.ts'
import { gitPrefix } from '../git.ts'
import { nullIfMissing } from '../missing.ts'
import { askGit, recordsOf, runGit, withoutFilters } from '../run-git.ts'

const ATTRIBUTES = ['filter', 'text', 'eol', 'ident', 'working-tree-encoding'] as const
type Attributes = Partial<Record<(typeof ATTRIBUTES)[number], string>>

async function attributesOf(root: string, paths: string[]): Promise<Map<string, Attributes>> {
  const asked = paths.map((path) => `${path}\0`).join('')
  const records = recordsOf(await runGit(root, ['check-attr', '-z', '--stdin', ...ATTRIBUTES], asked))
  const found = new Map<string, Attributes>()
  for (let at = 0; at < records.length; at += 3) {
    const [path, name, value] = records.slice(at, at + 3) as [string, string, string]
    if (value !== 'unspecified') found.set(path, { ...found.get(path), [name]: value })
  }
  return found
}

async function lfsContent(root: string, path: string, pointer: Uint8Array, inFolder: Uint8Array | null) {
  const oid = /^version https:\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\n/.exec(byteString(pointer))?.[1]
  // Without git-lfs, the pointers themselves are checked out.
  if (!oid || (inFolder && byteString(inFolder.subarray(0, 14)) === 'version https:')) return pointer
  if (inFolder && sha256(inFolder) === oid) return inFolder
  const gitFolder = await askGit(root, ['rev-parse', '--git-common-dir'])
  const object = resolve(root, `${gitFolder}/lfs/objects`, oid.slice(0, 2), oid.slice(2, 4), oid)
  const bytes = await readFile(object).catch(nullIfMissing)
  if (bytes) return bytes
  throw new Refusal(
    'not_found',
    `This clone lacks another version of ${path}, which is in Git LFS. Run "git lfs fetch --all" first.`,
  )
}

/** Reads files out of git as they would be in this folder. `inFolder` gives what is there now. No filter is run. */
export async function checkOut(
  root: string,
  sides: Side[],
  inFolder: (path: string) => Uint8Array | null,
): Promise<Map<Side, FileState>> {
  const present = [...new Set(sides)].filter(({ mode }) => mode !== ABSENT)
  const [blobs, attributes, autocrlf, filtersOff] = await Promise.all([
    readBlobs(root, present),
    attributesOf(
      root,
      present.map(({ path }) => path),
    ),
    askGit(root, ['config', '--type=bool-or-str', 'core.autocrlf']),
    withoutFilters(root),
  ])

  async function contentOf({ path, blob }: Side): Promise<Uint8Array> {
    const { filter, text, eol, ident, 'working-tree-encoding': encoding } = attributes.get(path) ?? {}
    const [stored, current] = [blobs.get(blob)!, inFolder(path)]
    if (filter === 'lfs') return lfsContent(root, path, stored, current)
    if (filtersOff.includes(`filter.${filter}.clean=`)) {
      const why = `git keeps it through the filter "${filter}", which Countersign does not run`
      throw new Refusal(
        'invalid',
        `The old content of ${path} can't be read: ${why}. Leave that file out of this work.`,
      )
    }
    if (ident === 'set' || encoding)
      return runGit(root, [
        ...filtersOff,
        'cat-file',
        '--filters',
        `--path=${await gitPrefix(root)}${path}`,
        blob,
      ])
    const converts = text !== 'unset' && (text || eol || autocrlf === 'true' || autocrlf === 'input')
    // Where git converts line ends, either kind in the folder is the same file to it.
    return converts && hasCrlf(current) && !hasCrlf(stored) ? withLineEnds(stored, '\r\n')! : stored
  }

  const files = new Map<Side, FileState>()
  for (const side of present) files.set(side, { bytes: await contentOf(side), mode: permissions(side) })
  return files
}

import { Refusal } from '../../core/refusal.ts'
import type { FileEdit } from '../../core/revision.ts'
// A patch by git shows files as git holds them, or as a diff driver shows them, and not as they are in the folder.
import { firstFew } from '../../core/words.ts'
import { type AttributeFiles, conversionsFor, isAttributeFile } from '../conversions.ts'
import { askGit } from '../run-git.ts'
import { isBlob } from './frame.ts'
import type { Diff, FilePatch } from './parse.ts'
import { applySeries } from './series.ts'
import type { Source } from './sources.ts'

const pathOf = ({ paths }: FilePatch) => paths[0]!

/** A driver with a command of its own prints what it likes in place of a file's diff. */
async function refuseDriverOutput(root: string, diffs: Diff[], config: Map<string, string>): Promise<void> {
  const line = diffs.find(({ otherText }) => otherText !== null)?.otherText
  const drivers = [...config.keys()].flatMap((key) => /^diff\.([\w.-]+)\.command$/.exec(key)?.[1] ?? [])
  if (!line || drivers.length === 0) return
  const files = await askGit(root, ['ls-files', '--', ...drivers.map((name) => `:(attr:diff=${name})`)])
  if (!files) return
  throw new Refusal(
    'invalid',
    `Line ${line} of the patch is no part of a diff, and may be what a diff driver printed for ${firstFew(files.split('\n'))}. Make the patch with git diff --no-ext-diff, and add no text to it.`,
  )
}

const throughTextconv = (path: string) =>
  new Refusal(
    'invalid',
    `The patch shows ${path} as a diff driver converts it, and not as it is. Make the patch with git diff --no-textconv --binary, from the files as they are now.`,
  )

/** Applies diffs in a repository, and gives each file as a checkout would write it. */
export async function applyInRepository(root: string, source: Source, diffs: Diff[]): Promise<FileEdit[]> {
  const only = (wanted: (patch: FilePatch) => boolean) => diffs.map(({ files }) => files.filter(wanted))
  const byGit = only(({ blobs }) => blobs !== null).flat()
  if (byGit.length === 0)
    return applySeries(
      source,
      only(() => true),
    )

  const attributeEdits = await applySeries(
    source,
    only((patch) => isAttributeFile(pathOf(patch))),
  )
  const attributeFiles: AttributeFiles = attributeEdits.map(({ path, next }) => [path, next])
  const written = new Map<string, FilePatch>()
  for (const patch of byGit) written.set(await source.resolve(pathOf(patch)), patch)
  const { attributesOf, config, refuseFilter, checkedOut } = await conversionsFor(
    root,
    [...written.keys()],
    attributeFiles,
  )
  await refuseDriverOutput(root, diffs, config)
  const converted = new Set<string>()
  for (const [path, { hunks }] of written) {
    refuseFilter(path)
    const { diff, 'working-tree-encoding': encoding } = attributesOf(path)
    if (encoding) {
      const why = `git shows ${path} as UTF-8, while the folder holds it as ${encoding}`
      throw new Refusal('invalid', `${why}. Commit the change, and propose it as a git range.`)
    }
    if (hunks.length > 0 && config.has(`diff.${diff}.textconv`)) converted.add(path)
  }

  const edits = await applySeries(
    source,
    only(() => true),
    (path, error) => (converted.has(path) ? throughTextconv(path) : error),
  )
  for (const edit of edits) {
    const { path, base, next, renamedFrom } = edit
    const patch = written.get(path)
    if (!patch || !next) continue
    // Only the id of the result tells a converted text that happens to fit from the real one.
    if (converted.has(path) && !isBlob(next, patch.blobs!.new)) throw throughTextconv(path)
    // Hunks have already followed the line ends of the file that they were applied to.
    if (attributesOf(path).filter === 'lfs' || (base === null && renamedFrom === undefined))
      edit.next = await checkedOut(path, next, base)
  }
  return edits
}

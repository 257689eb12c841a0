import { Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit } from '../core/revision.ts'
import { refuseTooManyFiles } from './edit-rules.ts'
import { bareEdits } from './patch/bare.ts'
import { splitMails } from './patch/mail.ts'
import { parseFiles } from './patch/parse.ts'
import { Series } from './patch/series.ts'
import { givenSource, projectSource } from './patch/sources.ts'

export interface ReadPatch {
  edits: FileEdit[]
  bare: boolean
  title: string | null
  reason: string | null
}

export async function patchToEdits(
  bytes: Uint8Array,
  root: string | null,
  baseFiles: Record<string, string>,
): Promise<ReadPatch> {
  const mails = splitMails(bytes)
  const diffs = mails.map(parseFiles)
  const paths = diffs.flat().map((patch) => patch.paths[0]!)
  if (paths.length === 0) {
    throw new Refusal(
      'invalid',
      'No diff was found in the patch. Make one with git diff --no-color or diff -u, and save it as UTF-8.',
    )
  }
  refuseTooManyFiles(new Set(paths).size)
  const titled = mails.filter(({ title }) => title !== null)
  const story = titled
    .map(({ title, reason }, index) => [index > 0 && title, reason])
    .flat()
    .filter(Boolean)
  const about = { title: titled[0]?.title ?? null, reason: story.join('\n\n') || null }
  if (root === null && Object.keys(baseFiles).length === 0)
    return { edits: bareEdits(diffs.flat()), bare: true, ...about }

  const series = new Series(root === null ? givenSource(baseFiles) : await projectSource(root, paths))
  for (const diff of diffs) await series.apply(diff)
  const edits = series.edits().filter(changesSomething)
  if (edits.length === 0)
    throw new Refusal('invalid', 'The patch leaves every file as it is. Check that it is the right one.')
  return { edits, bare: false, ...about }
}

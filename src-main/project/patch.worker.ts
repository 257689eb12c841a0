import { join } from 'node:path'
import { Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit } from '../core/revision.ts'
import { refuseTooManyFiles } from './edit-rules.ts'
import { listUnsorted, nearestWith } from './list.ts'
import { bareEdits } from './patch/bare.ts'
import { nameFromProject } from './patch/frame.ts'
import { applyInRepository } from './patch/in-repository.ts'
import { splitMails } from './patch/mail.ts'
import { type Diff, type FilePatch, parseDiff } from './patch/parse.ts'
import { applySeries } from './patch/series.ts'
import { givenSource, projectSource } from './patch/sources.ts'
import { exists, resolveInProject } from './paths.ts'
import { askGit } from './run-git.ts'

export interface ReadPatch {
  edits: FileEdit[]
  bare: boolean
  title: string | null
  reason: string | null
}

/** A copy would put the whole of a file that was never shared into a change, as lines that seem to be new. */
async function refuseCopiesOfIgnored(root: string, patches: FilePatch[]): Promise<void> {
  const sources = patches.flatMap(({ kind, source }) => (kind === 'copy' && source !== null ? source : []))
  const listed = new Set(sources.length > 0 ? await listUnsorted(root) : [])
  for (const source of sources) {
    const path = await resolveInProject(root, source)
    if (!listed.has(path) && (await exists(join(root, path))))
      throw new Refusal(
        'forbidden',
        `${source} is ignored by git, so a patch can't copy it. Send the new file whole.`,
      )
  }
}

async function applyTo(root: string | null, baseFiles: Record<string, string>, diffs: Diff[]) {
  const series = diffs.map(({ files }) => files)
  if (root === null) return applySeries(givenSource(baseFiles), series)
  const prefix = (await nearestWith(root, '.git')) && (await askGit(root, ['rev-parse', '--show-prefix']))
  if (prefix !== null) await nameFromProject(root, prefix, series.flat())
  await refuseCopiesOfIgnored(root, series.flat())
  if (prefix === null) return applySeries(projectSource(root), series)
  return applyInRepository(root, projectSource(root), diffs)
}

export async function patchToEdits(
  bytes: Uint8Array,
  root: string | null,
  baseFiles: Record<string, string>,
): Promise<ReadPatch> {
  const mails = splitMails(bytes)
  const diffs = mails.map(parseDiff)
  const patches = diffs.flatMap(({ files }) => files)
  const paths = patches.map((patch) => patch.paths[0]!)
  if (paths.length === 0) {
    throw new Refusal(
      'invalid',
      'No diff was found in the patch. Make one with git diff --no-color --no-ext-diff or diff -u, and save it as UTF-8.',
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
    return { edits: bareEdits(patches), bare: true, ...about }

  const edits = (await applyTo(root, baseFiles, diffs)).filter(changesSomething)
  if (edits.length === 0)
    throw new Refusal('invalid', 'The patch leaves every file as it is. Check that it is the right one.')
  return { edits, bare: false, ...about }
}

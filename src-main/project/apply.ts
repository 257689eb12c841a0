import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { sameBytes, sha256 } from '../core/bytes.ts'
import { messageOf, Refusal } from '../core/refusal.ts'
import { changesSomething, type FileEdit } from '../core/revision.ts'
import { firstFew } from '../core/words.ts'
import { withLock } from '../platform/lock.ts'
import { modeAfter } from './edit-rules.ts'
import { readExactly } from './files.ts'
import {
  BACKUPS_LOCK,
  beginJournal,
  type Journal,
  type JournalFile,
  journalLock,
  moveJournal,
  projectLock,
  readApplied,
  readBackup,
  stateOf,
} from './journal/journal.ts'
import { pruneBackups } from './journal/prune.ts'
import { cannotWrite, changedMeanwhile, stage, swap } from './journal/swap.ts'
import { nullIfMissing } from './missing.ts'
import { exists, folderGone, foldersAbove } from './paths.ts'
import { rebaseEdits } from './rebase.ts'
import { finish, recoverProject, rollBack } from './recover.ts'

/** An undo also names the folders that were made for a file, which go with it if nothing else is in them. */
export type PlannedEdit = FileEdit & { spentFolders?: string[] }

async function journalFileFor(root: string, edit: FileEdit): Promise<JournalFile> {
  const { path, base, next } = edit
  const now = await readExactly(root, path)
  if (!sameBytes(now?.bytes ?? null, base)) throw changedMeanwhile(path)
  // A rename would replace it all the same, but the user has said that it is not to change.
  if (now && (now.mode & 0o200) === 0)
    throw cannotWrite(path, Object.assign(new Error('Read-only'), { code: 'EACCES' }))
  return {
    path,
    before: now && { hash: sha256(now.bytes), mode: now.mode },
    after: next && { hash: sha256(next), mode: modeAfter(edit, now?.mode ?? edit.mode) },
  }
}

function refuseOverlap(edits: readonly FileEdit[]): void {
  const paths = new Set<string>()
  for (const { path } of edits.toSorted((a, b) => a.path.length - b.path.length)) {
    const other = [...foldersAbove(path), path].find((each) => paths.has(each))
    if (other)
      throw new Refusal(
        'invalid',
        `The change uses the path ${other} twice. Propose it again with one edit for each file.`,
      )
    paths.add(path)
  }
}

async function planJournal(id: string, root: string, edits: readonly PlannedEdit[]): Promise<Journal> {
  refuseOverlap(edits)
  const files: JournalFile[] = []
  for (const edit of edits) files.push(await journalFileFor(root, edit))
  const madeFolders: string[] = []
  for (const folder of new Set(edits.flatMap(({ path, base }) => (base ? [] : foldersAbove(path))))) {
    if (!(await exists(join(root, folder)))) madeFolders.push(folder)
  }
  const spentFolders = [...new Set(edits.flatMap((edit) => edit.spentFolders ?? []))]
  return { id, root, files, madeFolders, spentFolders }
}

async function carryOut(home: string, journal: Journal): Promise<void> {
  try {
    await stage(home, journal)
    await moveJournal(home, journal.id, 'staging', 'swapping')
    await swap(journal, journal.files)
    await finish(home, journal)
  } catch (error) {
    const { code, message } = cannotWrite(`the journal in ${home}`, error)
    const outcome = await rollBack(home, journal).then(
      () => 'No file was changed.',
      (second: unknown) => `The next start will finish or roll back the rest: ${messageOf(second)}`,
    )
    throw new Refusal(code, `${message} ${outcome}`, { cause: error })
  }
}

/** Writes every edit or none. Each file must still be its edit's `base`. */
export async function applyEdits(
  home: string,
  folder: string,
  journalId: string,
  edits: readonly PlannedEdit[],
  branch: string | null = null,
): Promise<void> {
  const root = await realpath(folder).catch(nullIfMissing)
  if (root === null) throw folderGone(folder)
  const real = edits.filter(changesSomething)
  await withLock(home, journalLock(journalId), () =>
    withLock(home, projectLock(root), async () => {
      await recoverProject(home, root)
      if (await stateOf(home, journalId))
        throw new Refusal('conflict', `The apply ${journalId} has already run. Start a new one.`)
      const journal = { ...(await planJournal(journalId, root, real)), branch }
      const contents = real.flatMap(({ base, next }) => [base, next]).filter((bytes) => bytes !== null)
      await withLock(home, BACKUPS_LOCK, () => beginJournal(home, journal, contents)).catch(
        (error: unknown) => Promise.reject(cannotWrite(`the backups in ${home}`, error)),
      )
      await carryOut(home, journal)
    }),
  )
  // The files are written, so this must not fail. What is left is pruned next time.
  await pruneBackups(home).catch(() => undefined)
}

/** The edits that take an apply back, merged around whatever the user has done since. The folder is on `branch`. */
export async function planUndo(
  home: string,
  root: string,
  journalId: string,
  branch: string | null = null,
): Promise<PlannedEdit[]> {
  const journal = await readApplied(home, journalId)
  if (!journal) {
    throw new Refusal(
      'not_found',
      'This computer has no record of that apply. Undo it where it was applied, or revert the files by hand.',
    )
  }
  const reversed: FileEdit[] = []
  for (const { path, before, after } of journal.files) {
    const [base, next] = [
      after && (await readBackup(home, path, after)),
      before && (await readBackup(home, path, before)),
    ]
    reversed.push({ path, base, next, baseMode: (after ?? before)!.mode, mode: (before ?? after)!.mode })
  }
  const result = await rebaseEdits(root, [reversed])
  const elsewhere =
    journal.branch && journal.branch !== branch
      ? `It was applied on the branch ${journal.branch}. Check that out, and undo it there.`
      : null
  if ('conflict' in result) {
    const next = elsewhere ?? 'Take back the later edit or change first, or revert this one by hand.'
    throw new Refusal('conflict', `${result.conflict.reason} Nothing was undone. ${next}`)
  }
  // An undo can be used only once, so it is not spent on a folder that lacks the change.
  const held = new Set(result.edits.map(({ path }) => path))
  const lacking = reversed.map(({ path }) => path).filter((path) => !held.has(path))
  if (lacking.length > 0 && (elsewhere || held.size === 0)) {
    const next = elsewhere ?? 'If it is stashed or on another branch, bring it back, and undo it then.'
    throw new Refusal(
      'conflict',
      `The change is not in ${firstFew(lacking)} now, so nothing was undone. ${next}`,
    )
  }
  const made = new Set(journal.madeFolders)
  return result.edits.map((edit) => {
    const spentFolders = foldersAbove(edit.path).filter((folder) => made.has(folder))
    return spentFolders.length > 0 ? { ...edit, spentFolders } : edit
  })
}

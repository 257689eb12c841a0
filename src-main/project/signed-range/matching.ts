import { sameBytes, sha256 } from '../../core/bytes.ts'
import type { StoredEdit } from '../../core/statement/edit-digest.ts'
import { filesOf, type Statement } from '../../core/statement/statement.ts'
import { editJobs } from '../../platform/edits.ts'
import { ABSENT, type Side } from '../git-checkout.ts'
import { contentsOf, differences, isFile, sameVersion, versionsAt } from '../git-trees.ts'
import { askGit } from '../run-git.ts'

const isFileOrNone = (side: Side) => isFile(side) || side.mode === ABSENT

/** Whether the statement's files went from `start` to `end` by exactly the edits that it signs. */
export async function signsStep(
  top: string,
  statement: Statement,
  start: string,
  end: string,
): Promise<boolean> {
  const changed = await differences(top, start, end)
  const steps: { path: string; from: string | null; before: Side; after: Side }[] = []
  for (const { path, from } of filesOf(statement)) {
    const [step, source] = [changed.get(path), changed.get(from ?? path)]
    if (!step || !source || ![...step, ...source].every(isFileOrNone)) return false
    if (from && (isFile(step[0]) || isFile(source[1]))) return false
    steps.push({ path, from, before: source[0], after: step[1] })
  }
  const content = await contentsOf(
    top,
    steps.flatMap(({ before, after }) => [before, after]),
  )
  const edits = steps.map(({ path, from, before, after }): StoredEdit => ({
    path,
    from,
    before: content(before),
    after: content(after),
    executable: isFile(after) && before.mode !== after.mode ? after.mode === '100755' : null,
  }))
  return (await editJobs.run('editDigest', [edits])) === statement.predicate.edits.digest
}

/** Whether the statement's files keep, at `end`, all that was done to them from `start` to `middle`. */
export async function liesBetween(
  top: string,
  statement: Statement,
  [start, middle, end]: [string, string, string],
): Promise<boolean> {
  const [earlier, atEnd] = await Promise.all([differences(top, start, middle), versionsAt(top, end)])
  for (const path of filesOf(statement).flatMap((file) => [file.path, file.from ?? []].flat())) {
    const [step, result] = [earlier.get(path), atEnd(path)]
    if (step && !sameVersion(step[1], result) && !(await mergesTo(top, [...step, result], result)))
      return false
  }
  return true
}

/** The files that are not byte for byte as they were signed. After a rebase that alone is no fault. */
export async function differingFiles(top: string, statement: Statement, commit: string): Promise<string[]> {
  const versionOf = await versionsAt(top, commit)
  const files = filesOf(statement)
  const content = await contentsOf(
    top,
    files.map(({ path }) => versionOf(path)),
  )
  const hashAt = (path: string) => {
    const bytes = content(versionOf(path))
    return bytes && sha256(bytes)
  }
  return files.filter((file) => hashAt(file.path) !== file.sha256).map(({ path }) => path)
}

/** The paths at which a merge holds something other than what merging its two parents gives by itself. */
export async function editedInMerge(
  top: string,
  merge: string,
  [ours = '', theirs = '', ...more]: string[],
): Promise<string[]> {
  const made = await differences(top, ours, merge)
  const fork = more.length === 0 ? await askGit(top, ['merge-base', ours, theirs]) : null
  if (!fork) return [...made.keys()]
  const brought = await differences(top, fork, theirs)
  const inOurs = await versionsAt(top, ours)
  const edited = [...made.keys()].filter((path) => !brought.has(path))
  for (const [path, [base, their]] of brought) {
    const our = inOurs(path)
    const result = made.get(path)?.[1] ?? our
    if (sameVersion(our, base) || sameVersion(our, their)) {
      if (!sameVersion(result, their)) edited.push(path)
    } else if (!(await mergesTo(top, [base, our, their], result))) edited.push(path)
  }
  return edited
}

async function mergesTo(top: string, [base, our, their]: [Side, Side, Side], result: Side): Promise<boolean> {
  if (![base, our, their, result].every(isFile)) return false
  if (result.mode !== (our.mode === base.mode ? their.mode : our.mode)) return false
  const content = await contentsOf(top, [base, our, their, result])
  const merged = await editJobs.run('mergeBytes', [content(base)!, content(our)!, content(their)!])
  return sameBytes(merged, content(result))
}

import { sameBytes } from '../../core/bytes.ts'
import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import type { FileEdit } from '../../core/revision.ts'
import { firstFew } from '../../core/words.ts'
import { readExactly } from '../files.ts'
import type { Side } from '../git-checkout.ts'
import { differences, isAncestor, sameVersion, versionsAt } from '../git-trees.ts'
import { mergeSides } from './merge-sides.ts'
import { type Repository, type StoredSides, storedSides } from './stored-versions.ts'

/** How far back to look for the start of work that is already committed. */
const COMMITS_SEARCHED = 50

interface PlannedFile extends StoredSides {
  before: Side
  after: Side
}

export interface CommitPlan {
  /** The commit's parent. */
  head: string
  /** The commit that the signed edits start from. It is `head` unless some are committed already. */
  base: string
  files: PlannedFile[]
  /** What the commit changes. None when it only carries the signature. */
  steps: [from: Side, to: Side][]
}

type Origin = Pick<Change, 'git' | 'work'>

/** The commits that the work lay between when it was proved, if HEAD still builds on them. */
async function spanOf({ top }: Repository, head: string, { git, work }: Origin) {
  if (!work || !(await isAncestor(top, work.base.commit, head))) return null
  const provedAt = git && (await isAncestor(top, git.commit, head)) ? git.commit : head
  return { base: work.base.commit, provedAt, known: provedAt === git?.commit }
}

/** Files that the work's commits changed and the folder then changed back, so that they are no part of it. */
async function changedBack({ top, prefix }: Repository, base: string, provedAt: string, own: Set<string>) {
  const changed = [...(await differences(top, base, provedAt)).values()]
  return changed.filter(([{ path }]) => path.startsWith(prefix) && !own.has(path))
}

async function withBase(repository: Repository, files: Omit<PlannedFile, 'before'>[], base: string) {
  const versionAt = await versionsAt(repository.top, base)
  const planned: PlannedFile[] = []
  for (const file of files) {
    const before = versionAt(file.path)
    if (sameVersion(before, file.after)) return null
    const result = await mergeSides(repository, file.base, before, file.next)
    if (!result || !sameVersion(result, file.after)) return null
    planned.push({ ...file, before })
  }
  return planned
}

/** Works out the commit that holds a revision's edits on top of HEAD, and nothing else of the folder or the index. */
export async function planCommit(
  repository: Repository,
  root: string,
  head: string,
  edits: FileEdit[],
  origin: Origin,
): Promise<CommitPlan> {
  const { top, prefix, git } = repository
  const [inHead, span] = await Promise.all([versionsAt(top, head), spanOf(repository, head, origin)])
  const whenProved = span?.known ? await versionsAt(top, span.provedAt) : null
  const files: Omit<PlannedFile, 'before'>[] = []
  for (const edit of edits) {
    const current = inHead(prefix + edit.path)
    const stored = await storedSides(repository, edit, current)
    // The work's own commits may hold an earlier try at the same lines.
    const isLatest =
      span &&
      ((whenProved && sameVersion(whenProved(current.path), current)) ||
        sameBytes((await readExactly(root, edit.path))?.bytes ?? null, edit.next))
    const after = isLatest ? stored.next : await mergeSides(repository, stored.base, current, stored.next)
    if (!after)
      throw new Refusal(
        'conflict',
        `The change does not fit ${edit.path} as it is in HEAD. Commit the edits that it builds on first, or prove the work again.`,
      )
    files.push({ ...stored, after })
  }
  const restored = span?.known
    ? await changedBack(repository, span.base, span.provedAt, new Set(files.map(({ path }) => path)))
    : []
  const steps = [
    ...files.map(({ path, after }): [Side, Side] => [inHead(path), after]),
    ...restored
      .filter(([, left]) => sameVersion(left, inHead(left.path)))
      .map(([old, left]): [Side, Side] => [left, old]),
  ].filter(([from, to]) => !sameVersion(from, to))

  const earlier = async () =>
    (await git(['rev-list', '--first-parent', `--max-count=${COMMITS_SEARCHED}`, head, '--'])).split('\n')
  for (const base of new Set([...(span ? [span.base] : []), ...(await earlier())])) {
    const planned = await withBase(repository, files, base)
    if (planned) return { head, base, files: planned, steps }
  }
  const committed = files
    .filter(({ path, after }) => sameVersion(inHead(path), after))
    .map(({ edit }) => edit.path)
  throw new Refusal(
    'conflict',
    `Its edits to ${firstFew(committed)} are already committed among others, so they can't be signed alone. Prove those commits with "countersign prove --since REF", and commit that change.`,
  )
}

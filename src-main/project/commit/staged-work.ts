// What the user has staged stays staged, on top of the new commit.
import { Refusal } from '../../core/refusal.ts'
import type { FileEdit } from '../../core/revision.ts'
import { firstFew } from '../../core/words.ts'
import { ABSENT, type Side } from '../git-checkout.ts'
import { sameVersion } from '../git-trees.ts'
import { recordsOf, runGit } from '../run-git.ts'
import type { WorkPath } from '../work/paths.ts'
import { mergeSides } from './merge-sides.ts'
import type { CommitPlan } from './plan.ts'
import type { Repository } from './stored-versions.ts'

/** Writes entries into the real index, or the one that `env` names. */
export async function writeEntries(
  { git }: Repository,
  sides: Side[],
  head: string,
  env = {},
): Promise<void> {
  if (sides.length === 0) return
  const entry = ({ path, mode, blob }: Side) =>
    `${mode} ${mode === ABSENT ? '0'.repeat(head.length) : blob}\t${path}\0`
  // Deletions go first, since a folder may take a file's place.
  const ordered = sides.toSorted((a, b) => Number(b.mode === ABSENT) - Number(a.mode === ABSENT))
  await git(['update-index', '-z', '--index-info'], { input: ordered.map(entry).join(''), env })
}

/** An applied change may have written such a file, which is often where secrets are kept. */
export async function refuseIgnored({ top, prefix }: Repository, edits: FileEdit[]): Promise<void> {
  const asked = edits.flatMap(({ path, next }) => (next ? `./${prefix}${path}\0` : []))
  // git exits with 1 when it ignores none of them.
  const ignored = await runGit(top, ['check-ignore', '-z', '--stdin'], asked.join('')).then(
    recordsOf,
    () => [],
  )
  if (ignored.length > 0)
    throw new Refusal(
      'conflict',
      `git ignores ${firstFew(ignored.map((path) => path.slice('./'.length)))}, so nothing was committed. To commit the rest, prove it with "countersign prove".`,
    )
}

/** Refuses to commit edits that the user no longer has, which would leave the folder looking like their reversal. */
export function refuseDiscarded(
  { prefix }: Repository,
  { steps }: CommitPlan,
  pending: WorkPath[],
  asProved: Set<string>,
): void {
  const edited = new Set(pending.map(({ path }) => prefix + path))
  const gone = steps.map(([{ path }]) => path).filter((path) => !edited.has(path) && !asProved.has(path))
  if (gone.length > 0)
    throw new Refusal(
      'conflict',
      `The folder no longer holds the change's edits to ${firstFew(gone)}. Bring them back, or prove the work as it is now.`,
    )
}

/** The index entries that the commit moves, as they are and as they are to be, and what the user should know. */
export async function indexAfter(
  repository: Repository,
  { steps }: CommitPlan,
  pending: WorkPath[],
  asProved: Set<string>,
) {
  const staged = new Map(pending.map(({ path, index }) => [repository.prefix + path, index]))
  const moves: [now: Side, next: Side][] = []
  const notes: string[] = []
  for (const [from, to] of steps) {
    const now = { ...(staged.get(to.path) ?? from), path: to.path }
    const merged = await mergeSides(repository, from, now, to)
    // Where they clash, and the folder has what is committed, the staged lines are an earlier try at it.
    const next = merged ?? (asProved.has(to.path) ? to : now)
    if (!merged && next === to && now.mode !== ABSENT)
      notes.push(
        `An earlier version of ${to.path} was staged. "git show ${now.blob.slice(0, 12)}" prints it.`,
      )
    if (!sameVersion(now, next)) moves.push([now, next])
  }
  return { moves, notes }
}

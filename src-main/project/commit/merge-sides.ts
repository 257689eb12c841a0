import { editJobs } from '../../platform/edits.ts'
import { ABSENT, type Side } from '../git-checkout.ts'
import { contentsOf, isFile, sameVersion } from '../git-trees.ts'
import { type Repository, writeBlob } from './stored-versions.ts'

/** `current` with the step from `base` to `next` merged in. null when they conflict. */
export async function mergeSides(
  repository: Repository,
  base: Side,
  current: Side,
  next: Side,
): Promise<Side | null> {
  if (sameVersion(current, base) || sameVersion(current, next)) return next
  if (!isFile(current)) return null
  const content = await contentsOf(repository.top, [base, current, next])
  const merged = await editJobs.run('withEdit', [content(base), content(current), content(next)])
  if (merged === undefined) return null
  if (merged === null) return next
  const mode = base.mode === next.mode || next.mode === ABSENT ? current.mode : next.mode
  return { path: next.path, mode, blob: await writeBlob(repository, merged) }
}

import type { Change } from '../../core/change.ts'
import type { Project } from '../../core/project.ts'
import { withProgress } from './progress.ts'
import type { Session } from './session.ts'
import { plain } from './terminal.ts'

/** Those that are approved and `allowed`, and whose dependencies are applied or among them. */
export function readyToApply(
  changes: readonly Change[],
  allowed: (change: Change) => boolean = () => true,
): Change[] {
  const byId = new Map(changes.map((change) => [change.id, change]))
  const ready = (change: Change | undefined): boolean =>
    change === undefined ||
    change.status === 'applied' ||
    (change.status === 'approved' &&
      allowed(change) &&
      !change.stale &&
      !change.bare &&
      change.dependsOn.every((id) => ready(byId.get(id))))
  return changes.filter((change) => change.status === 'approved' && ready(change))
}

/** The same, without work that was proved in place on another branch. */
export const readyInFolder = (changes: readonly Change[], project: Project): Change[] =>
  readyToApply(changes).filter(({ work, git }) => !work || git?.branch === project.git?.branch)

export async function applyTogether(session: Session, changes: readonly Change[], path?: string) {
  const warned = changes.filter(({ decision }) => decision.mode === 'warning')
  for (const [rationale, alike] of Map.groupBy(warned, ({ decision }) => decision.rationale.join(' ')))
    console.error(plain(`${alike.map(({ id }) => id).join(', ')}: ${rationale}`))
  const input = { changes: changes.map(({ id, digest }) => ({ id, digest })), path }
  const terminal = changes.some(({ commands }) => commands.length > 0)
  const applied = await withProgress(session, () => session.call('change.apply', input), { terminal })
  for (const note of applied.notes) console.error(plain(note))
  return applied
}

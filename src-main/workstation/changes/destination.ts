import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import type { Project } from '../../core/project.ts'
import { count } from '../../core/words.ts'
import { folderPath, someId, workstationUseCase } from '../context.ts'
import { locate } from './locate.ts'

const placeOf = ({ branch, commit }: NonNullable<Project['git']>) =>
  branch === null ? `the commit ${commit.slice(0, 7)}` : `the branch ${branch}`

/** A sentence for each branch that some of the changes were made on, and that the folder is not on. */
export function otherBranchNotes({ git }: Project, changes: readonly Change[]): string[] {
  if (!git) return []
  const madeOn = ({ git: then, work }: Change) =>
    then && !work && then.branch !== git.branch ? placeOf(then) : null
  return [...Map.groupBy(changes, madeOn)].flatMap(([place, [first, ...others]]) => {
    if (!place || !first) return []
    const subject = others.length > 0 ? `${count(others.length + 1, 'change')} were` : `"${first.title}" was`
    return `${subject} ${first.evidence ? 'proved' : 'made'} on ${place}, but the folder is now on ${placeOf(git)}.`
  })
}

export const destination = workstationUseCase({
  summary: 'Say which folder these changes would be written to, and what to know about it first.',
  attempt: 'find where changes would be applied',
  needs: 'read',
  input: z.object({ ids: z.array(someId).min(1), path: folderPath.optional() }),
  async handler({ ids, path }, context) {
    const changes = await Promise.all(ids.map((id) => context.gate('change.show', { id })))
    const { project } = await locate(context, changes[0] as Change, path)
    return { path: project.path, notes: otherBranchNotes(project, changes) }
  },
})

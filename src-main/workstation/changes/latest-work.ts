import { z } from 'zod'
import { openStatuses } from '../../core/approvals/change-state.ts'
import type { Change } from '../../core/change.ts'
import { originOf } from '../../store/workstation/origins.ts'
import { folderPath, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'

const revisedAt = ({ revisions }: Change) => revisions.at(-1)?.at ?? ''

export const latestWork = workstationUseCase({
  summary: 'Show the open change that was last proved in place in a folder, on the branch that it is on.',
  attempt: 'show the latest proof',
  needs: 'read',
  input: z.object({ path: folderPath }),
  async handler({ path }, context): Promise<Change | null> {
    const project = await openProject(context, path)
    const open = await context.gate('change.list', { projectId: project.id, status: openStatuses })
    const onBranch = open.filter(({ work, git }) => work && git?.branch === project.git?.branch)
    for (const change of onBranch.toSorted((a, b) => revisedAt(b).localeCompare(revisedAt(a))))
      if ((await originOf(context.store.db, change.id))?.path === project.path) return change
    return null
  },
})

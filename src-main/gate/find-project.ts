import { z } from 'zod'
import { Refusal } from '../core/refusal.ts'
import { projectsNamed } from '../store/gate/read-changes.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { line } from './inputs.ts'

export const findProject = gateUseCase({
  summary: 'Find a project that changes have been proposed for, by its id or name.',
  attempt: 'find a project',
  needs: 'read_own',
  input: z.object({ name: line(4096).min(1) }),
  async handler({ name }, { store }) {
    const [project, ...others] = await projectsNamed(store.db, name)
    if (others.every(({ id }) => id === project?.id)) return project ?? null
    throw new Refusal('invalid', `Several projects are called ${name}. Give its id.`)
  },
})

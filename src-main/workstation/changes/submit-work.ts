// The work in a folder, for a caller that may only propose. It names a project that the user has trusted.
import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { digestOf } from '../../core/revision.ts'
import { findBase } from '../../project/work/base.ts'
import { type WorkstationContext, workstationUseCase } from '../context.ts'
import { namedProject, projectName } from '../projects/named-project.ts'
import { openProject } from '../projects/open.ts'
import { BRANCH_MEANS, proveInPlace, sinceRef, workIn } from './work.ts'

const input = z.object({
  project: projectName,
  source: z.enum(['branch', 'uncommitted', 'staged']).default('branch').describe(BRANCH_MEANS),
  since: sinceRef.describe('A git ref to compare the folder with, in place of `source`'),
})

async function namedWork(
  context: WorkstationContext,
  { project: name, source, since }: z.output<typeof input>,
) {
  const { trustedPath } = await namedProject(context, name)
  if (trustedPath === null)
    throw new Refusal(
      'forbidden',
      `${name} is not trusted, so none of its code is run. Ask the user to run "countersign trust" there.`,
    )
  const project = await openProject(context, trustedPath)
  const base = await findBase(project.path, since === undefined ? source : 'since', since)
  return { project, work: await workIn(project.path, base) }
}

export const identifyWork = workstationUseCase({
  summary: "Give the digest that a change of the work in a trusted project's folder would have.",
  attempt: 'look for work to prove',
  needs: 'propose',
  withheld: true,
  input,
  async handler(request, context) {
    const { project, work } = await namedWork(context, request)
    return { path: project.path, digest: digestOf({ edits: work.edits, commands: [], barePatch: null }) }
  },
})

export const submitWork = workstationUseCase({
  summary: "Prove the work in a trusted project's folder where it lies, and send it through the gate.",
  attempt: 'prove work',
  needs: 'propose',
  withheld: true,
  input,
  async handler(request, context) {
    const { project, work } = await namedWork(context, request)
    return proveInPlace(context, project, work)
  },
})

import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { may } from '../../core/approvals/roles.ts'
import { Refusal } from '../../core/refusal.ts'
import type { PlanInput } from '../../fixers/agent/api.ts'
import { line, prose } from '../../gate/inputs.ts'
import { newMasker } from '../../secrets/masking.ts'
import { type WorkstationContext, workstationUseCase } from '../context.ts'
import { namedProject, projectName } from '../projects/named-project.ts'
import { refuseDuringIncident } from '../stoppable.ts'
import { type MadePlan, makePlan } from './job.ts'
import type { PlanQueue } from './queue.ts'

type Answer = { id: string } & (({ status: 'done' } & MadePlan) | { status: 'queued'; workers: number })

const path = line(4096).min(1)
const lineNumber = z.int().min(1).optional()
const waitSeconds = (usual: number) =>
  z.number().min(0).max(240).default(usual).describe('With a queue: how long to wait for a worker to finish')

const input = z.object({
  task: prose(20_000).min(1),
  context: z
    .union([
      z.array(z.object({ path, text: z.string(), startLine: lineNumber, endLine: lineNumber })).max(50),
      z.string(),
      z.record(z.string(), z.json()),
    ])
    .default([])
    .describe('Files for the model to read, or notes as text or JSON'),
  files: z.array(path).max(20_000).default([]).describe("The paths of the project's files"),
  project: projectName.optional().describe('The project whose policy decides'),
  waitSeconds: waitSeconds(120),
})

type Request = z.output<typeof input>

function attachedAndNotes(given: Request['context']) {
  if (Array.isArray(given)) return { attached: given, notes: '' }
  return { attached: [], notes: typeof given === 'string' ? given : JSON.stringify(given) }
}

async function maskedInput({ task, context, files }: Request, home: string): Promise<PlanInput> {
  const { attached, notes } = attachedAndNotes(context)
  const masker = await newMasker(home)
  for (const file of attached) await masker.learn(file.path, file.text)
  return {
    request: await masker.mask(task),
    context: await Promise.all(
      attached.map(async (file) => ({ ...file, text: await masker.mask(file.text, file.path) })),
    ),
    files: [...new Set([...files, ...attached.map((file) => file.path)])],
    ...(notes && { guidance: await masker.mask(notes) }),
  }
}

async function awaited(
  plans: PlanQueue,
  id: string,
  seconds: number,
  context: WorkstationContext,
): Promise<Answer> {
  const made = await plans.wait(id, seconds, context.signal)
  return made ? { id, status: 'done', ...made } : { id, status: 'queued', workers: await plans.workers() }
}

export const requestPlan = workstationUseCase({
  summary: 'Have the model plan a task, and show what the gate would say to that plan. Nothing is edited.',
  attempt: 'make a plan',
  needs: 'propose',
  connected: { pace: 'waits' },
  input,
  async handler(request, context): Promise<Answer> {
    const { actor, door, plans } = context
    await refuseDuringIncident(context)
    const projectId = (await namedProject(context, request.project)).project?.id ?? null
    const id = randomUUID()
    const job = { id, caller: { actor, door }, projectId, input: await maskedInput(request, context.home) }
    await context.record({
      action: 'plan.requested',
      summary: 'Asked for a plan',
      projectId,
      data: { planId: id },
    })
    if (!plans) return { id, status: 'done', ...(await makePlan(job, context)) }
    await plans.add(job)
    return awaited(plans, id, request.waitSeconds, context)
  },
})

export const showPlan = workstationUseCase({
  summary: 'Fetch a plan that was queued. It is kept for a day.',
  attempt: 'show a plan',
  needs: 'read_own',
  connected: { pace: 'waits' },
  input: z.object({ id: line(200).min(1), waitSeconds: waitSeconds(0) }),
  async handler({ id, waitSeconds: seconds }, context) {
    const { plans, actor } = context
    const requester = z.uuid().safeParse(id).success ? await plans?.requesterOf(id) : null
    if (plans && requester && (requester === actor.id || may(actor.role, 'read')))
      return awaited(plans, id, seconds, context)
    throw new Refusal('not_found', `No queued plan has the id ${id}. Ask for it again.`)
  },
})

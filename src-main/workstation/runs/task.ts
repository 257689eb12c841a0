import { once } from 'node:events'
import { z } from 'zod'
import { isText, textOf } from '../../core/bytes.ts'
import type { Finding } from '../../core/finding.ts'
import type { Plan } from '../../core/model.ts'
import type { Project } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { taskFixer } from '../../fixers/agent/agent-fixers.ts'
import type { Agent, ContextRef, Endpoint, PlanInput } from '../../fixers/agent/api.ts'
import { readProjectFile } from '../../project/files.ts'
import { listFiles } from '../../project/scan.ts'
import { acquireWorkspace } from '../../workspace/workspaces.ts'
import { attemptWith, chooseAgent } from '../agents/attempt.ts'
import { folderPath, someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import { shellCommand } from '../projects/check-settings.ts'
import { openProject } from '../projects/open.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { refuseUnsandboxed } from '../projects/unsandboxed.ts'
import { requiredEndpoint } from '../settings/current.ts'
import { ActiveRun, type RunOutcome } from './active-run.ts'
import { agentOf, runMasker } from './agent.ts'
import { findingToFix } from './findings.ts'
import { fixing } from './fixing.ts'
import { timeLimit } from './inputs.ts'

const lineNumber = z.int().positive().optional()

const input = z.object({
  path: folderPath,
  request: someText,
  context: z
    .array(z.object({ path: z.string().min(1), startLine: lineNumber, endLine: lineNumber }))
    .max(50)
    .default([]),
  openedTests: z
    .array(z.string().min(1))
    .max(200)
    .default([])
    .describe('Existing tests that this task may edit'),
  agents: z
    .array(z.string().trim().min(1).max(4000))
    .max(8)
    .default([])
    .describe('Outside agents to do it in place of the built-in one, each by name or as a command'),
  confirmPlan: z.boolean().default(false).describe('Wait for run.confirmPlan before making any edit'),
  planOnly: z.boolean().default(false),
  findingId: someId.optional().describe('The finding that this task is to fix'),
  testCommand: shellCommand.optional(),
  timeLimitSeconds: timeLimit,
})

type Request = z.output<typeof input>

async function withText(root: string, reference: ContextRef) {
  const bytes = await readProjectFile(root, reference.path)
  if (!bytes) throw new Refusal('not_found', `${reference.path} is not a file of this project.`)
  if (!isText(bytes))
    throw new Refusal('invalid', `${reference.path} is not UTF-8 text, so it can't be context.`)
  return { ...reference, text: textOf(bytes) }
}

/** What a model needs in order to plan a task in this folder. */
async function planInput(
  root: string,
  request: string,
  context: ContextRef[],
  signal?: AbortSignal,
): Promise<PlanInput> {
  const guidance = await readProjectFile(root, 'AGENTS.md').catch(() => null)
  return {
    request,
    context: await Promise.all(context.map((reference) => withText(root, reference))),
    files: await listFiles(root, signal),
    ...(guidance && { guidance: textOf(guidance) }),
  }
}

/** The planner reads a copy, and runs nothing in it. */
async function readAndPlan(
  run: ActiveRun,
  agent: Agent,
  planning: PlanInput,
  signal: AbortSignal,
): Promise<Plan> {
  const workspace = await acquireWorkspace(run.context.home, run.project.path, signal)
  try {
    return await agent.plan(planning, { workspace, note: (activity) => run.note(activity) })
  } finally {
    await workspace.release()
  }
}

/** Asks for a plan and shows what the gate would say to it, before any edit is made. */
async function planTask(
  run: ActiveRun,
  agent: Agent,
  planning: PlanInput,
  signal: AbortSignal,
): Promise<Plan> {
  run.progress({ phase: 'plan', label: 'Planning' })
  run.update({ filesScanned: planning.files.length, engines: ['agent'] })
  const plan = await readAndPlan(run, agent, planning, signal).catch((error: unknown) => {
    if (error instanceof Refusal) run.notice('model_failed', error.message)
    throw error
  })
  const preview = {
    projectId: run.project.id,
    paths: plan.files,
    commands: plan.commands,
    modelRisk: plan.risk,
  }
  const decision = await run.context.gate('gate.preview', preview)
  run.update({ plan: { ...plan, decision } })
  run.note({ kind: 'step', outcome: 'ok', text: `Planned: ${plan.summary}`, detail: plan.steps.join('\n') })
  return plan
}

async function confirmation(run: ActiveRun, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted()
  run.update({
    awaitingPlanConfirmation: true,
    progress: { phase: 'plan', label: 'Waiting for you to confirm the plan' },
  })
  await Promise.race([run.planConfirmed.promise, once(signal, 'abort')])
  signal.throwIfAborted()
  run.update({ awaitingPlanConfirmation: false })
}

async function doTask(
  run: ActiveRun,
  request: Request,
  endpoint: Endpoint,
  finding: Finding | null,
  signal: AbortSignal,
): Promise<RunOutcome> {
  const { project, context } = run
  const { testCommand = null, timeLimitSeconds } = request
  const masker = await runMasker(context, project, endpoint)
  const agent = await agentOf(run, { endpoint, masker, signal, timeLimitSeconds })
  if (finding) run.addFinding(finding)
  const planning = await planInput(project.path, request.request, request.context, signal)
  const plan = await planTask(run, agent, { ...planning, openedTests: request.openedTests }, signal)
  if (request.planOnly) return { end: 'done', remarks: ['Only a plan was asked for.'] }
  if (request.confirmPlan) await confirmation(run, signal)
  const work = {
    request: request.request,
    plan,
    context: request.context,
    openedTests: request.openedTests,
    oneChange: true,
    onFinding: (found: Finding) => run.addFinding(found),
  }
  return fixing(run, { signal, masker, testCommand, timeLimitSeconds }, [
    taskFixer(agent, work, finding ? [finding.id] : []),
  ])
}

const LONGEST_TITLE = 72

function titleOf(request: string): string {
  const line = request.replace(/[\r\n].*/s, '').replaceAll(/\p{Cc}/gu, ' ')
  const wholeWords = line.slice(0, LONGEST_TITLE).replace(/\s+\S*$/, '')
  return line.length > LONGEST_TITLE ? `${wholeWords.toWellFormed()}…` : line
}

async function startOutside(context: WorkstationContext, project: Project, request: Request) {
  if (request.planOnly || request.confirmPlan)
    throw new Refusal(
      'invalid',
      'Only the built-in agent makes a plan first. Leave out the plan, or the outside agent.',
    )
  refuseUntrusted(project)
  await refuseUnsandboxed(context, project)
  const from = context.door === 'cli' ? process.cwd() : project.path
  const agents = await Promise.all(request.agents.map((agent) => chooseAgent(agent, from)))
  await Promise.all(request.context.map((reference) => withText(project.path, reference)))
  const finding = request.findingId ? await findingToFix(context, project, request.findingId) : null
  return ActiveRun.start(
    context,
    project,
    { kind: 'task', request: request.request },
    async (run, signal) => {
      const { testCommand = null, timeLimitSeconds, openedTests } = request
      const masker = await runMasker(context, project, null)
      if (finding) run.addFinding(finding)
      const about = finding ? `\n\nIt is about ${finding.path}:${finding.line}: ${finding.message}` : ''
      const job = {
        task: await masker.mask(request.request),
        assignment: { request: request.request + about, context: request.context, openedTests },
        draft: {
          title: titleOf(await masker.mask(request.request)),
          findingIds: finding ? [finding.id] : [],
        },
      }
      return attemptWith(run, agents, job, { signal, masker, testCommand, timeLimitSeconds })
    },
  )
}

export const task = workstationUseCase({
  summary: 'Start a task: the agent plans it, does it in a workspace, and proposes one proved change.',
  attempt: 'start a task',
  needs: 'run',
  input,
  async handler(request, context) {
    const project = await openProject(context, request.path)
    if (request.agents.length > 0) return startOutside(context, project, request)
    const endpoint = await requiredEndpoint(context)
    if (!request.planOnly) refuseUntrusted(project)
    const finding = request.findingId ? await findingToFix(context, project, request.findingId) : null
    return ActiveRun.start(context, project, { kind: 'task', request: request.request }, (run, signal) =>
      doTask(run, request, endpoint, finding, signal),
    )
  },
})

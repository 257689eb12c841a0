import { z } from 'zod'
import type { Json } from '../../core/audit/audit-event.ts'
import type { Change } from '../../core/change.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Run } from '../../core/run.ts'
import { taskFixer } from '../../fixers/agent/agent-fixers.ts'
import { protectedTests } from '../../fixers/edit-guards.ts'
import { topOf } from '../../fixers/layers.ts'
import { type LearningMasker, maskRevision } from '../../secrets/masking.ts'
import { attemptWith, chooseAgent, outsideConversation } from '../agents/attempt.ts'
import { layersUnder, refuseBare, refuseInPlace, revisionOf, stackOn } from '../changes/current-edits.ts'
import { locate, type Located } from '../changes/locate.ts'
import { revisable } from '../changes/prove.ts'
import { someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { refuseUnsandboxed } from '../projects/unsandboxed.ts'
import { requiredEndpoint } from '../settings/current.ts'
import { ActiveRun } from './active-run.ts'
import { agentOf, runMasker } from './agent.ts'
import { fixing } from './fixing.ts'

/** The change on top of what it depends on. One that no longer fits the folder starts again from nothing. */
async function startingPoint(
  context: WorkstationContext,
  change: Change,
  root: string,
  masker: LearningMasker,
) {
  const { edits } = await revisionOf(context, change)
  const layers = await layersUnder(context, change, root)
  const under = topOf(layers)
  const top = await stackOn(root, under, edits).catch((error: unknown) => {
    if (error instanceof Refusal) return under
    throw error
  })
  const diff = top === under ? (await maskRevision(masker, { edits, commands: [] })).diff : ''
  const movedOn = diff && ` The files have moved on, so its edits must be made again. They were:\n\n${diff}`
  // Only the tests that its task was given stay open.
  const openedTests =
    change.author.engine === 'agent' ? edits.filter(protectedTests).map(({ path }) => path) : []
  return { layers, top, openedTests, briefing: `This is about the change "${change.title}".${movedOn}` }
}

/** Continues the session of the outside agent that wrote the change. */
async function replyOutside(
  context: WorkstationContext,
  change: Change,
  text: string,
  { project, testCommand }: Located,
  { agent, from, task, openedTests, sessionId }: z.output<typeof outsideConversation>,
): Promise<Run> {
  await refuseUnsandboxed(context, project)
  const chosen = await chooseAgent(agent, from)
  // Its sessions are kept under the name that it had in that task.
  chosen.program.name = change.author.name
  return ActiveRun.start(context, project, { kind: 'task', request: text }, async (run, signal) => {
    run.update({ repliesTo: change.id })
    const masker = await runMasker(context, project, null)
    const { layers, top, briefing } = await startingPoint(context, change, project.path, masker)
    const job = {
      task,
      assignment: { request: `${text}\n\n${briefing}`, context: [], openedTests },
      earlier: {
        sessionId,
        briefing: `The files hold earlier work on this task: ${task}\n\nThe requester replies:`,
      },
      draft: { title: change.title },
    }
    return attemptWith(run, [chosen], job, { signal, masker, testCommand, layers, revises: { change, top } })
  })
}

async function startReply(
  context: WorkstationContext,
  changeId: string,
  text: string,
  digest?: string,
): Promise<Run> {
  const change = await revisable(context, changeId, digest)
  refuseBare(change)
  refuseInPlace(change)
  const located = await locate(context, change)
  const { project, testCommand, conversation } = located
  const outside = outsideConversation.safeParse(JSON.parse(conversation ?? 'null')).data
  refuseUntrusted(project)
  if (outside) return replyOutside(context, change, text, located, outside)
  const endpoint = await requiredEndpoint(context)
  return ActiveRun.start(context, project, { kind: 'task', request: text }, async (run, signal) => {
    run.update({ repliesTo: change.id })
    const masker = await runMasker(context, project, endpoint)
    const agent = await agentOf(run, { endpoint, masker, signal })
    const { layers, top, briefing, openedTests } = await startingPoint(context, change, project.path, masker)
    const fixer = taskFixer(agent, {
      request: `${text}\n\n${briefing}`,
      plan: null,
      context: change.files
        .filter(({ kind, binary }) => kind !== 'deleted' && !binary)
        .map(({ path }) => ({ path })),
      openedTests,
      oneChange: true,
      ...(conversation && { history: JSON.parse(conversation) as Json }),
      onFinding: (finding) => run.addFinding(finding),
    })
    return fixing(run, { signal, masker, testCommand, layers, revises: { change, top } }, [fixer])
  })
}

export const reply = workstationUseCase({
  summary: 'Tell the agent what to do differently in a change. It answers with a new revision.',
  attempt: 'pass a reply to the agent',
  needs: 'run',
  input: z.object({ changeId: someId, digest: someId.optional(), text: someText }),
  handler: ({ changeId, digest, text }, context) => startReply(context, changeId, text, digest),
})

export const sendBack = workstationUseCase({
  summary: 'Request changes, and hand the comment to the agent where one can work on the change here.',
  attempt: 'request changes',
  needs: 'reject',
  input: z.object({ id: someId, digest: someId.optional(), comment: someText.optional() }),
  async handler(input, context): Promise<{ change: Change; run: Run | null; whyNoRun: string | null }> {
    const change = await context.gate('change.requestChanges', input)
    const without = (whyNoRun: string) => ({ change, run: null, whyNoRun })
    if (change.author.engine === 'outside')
      return without(`The comment waits for ${change.author.name}, who sent the patch.`)
    if (!input.comment) return without('There is no comment to hand to the agent.')
    try {
      return {
        change,
        run: await startReply(context, change.id, input.comment, change.digest),
        whyNoRun: null,
      }
    } catch (error) {
      if (error instanceof Refusal)
        return without(`The comment was recorded, and not handed to the agent. ${error.message}`)
      throw error
    }
  },
})

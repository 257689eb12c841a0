import type { Workbench } from '../core/ports.ts'
import type { Outcome, WorkInput } from './api.ts'
import { attemptUntilDone } from './attempts.ts'
import type { Channel } from './channel.ts'
import { Conversation } from './conversation.ts'
import { type Desk, setDesk } from './desk.ts'
import { excerpts, fileList } from './excerpt.ts'
import { describeChecks, isFailing } from './failures.ts'
import { FindingLog } from './findings.ts'
import { runToOutcome } from './outcome.ts'
import { guidanceSection, sections, taskPrompt } from './prompts.ts'
import { describeSelections, selectedLines } from './selections.ts'
import { toolsFor } from './tools/toolbox.ts'
import type { Message } from './wire/messages.ts'

async function opening(desk: Desk, input: WorkInput, continued: boolean, room: number): Promise<Message> {
  const { bench, view, masker, openedTests } = desk
  const { request, plan, context } = input
  const edited = (await bench.openEdits()).map(({ path }) => path)
  const wanted = [...context, ...[...edited, ...(plan?.files ?? [])].map((path) => ({ path }))]
  const files = []
  for (const [path, refs] of Map.groupBy(wanted, (ref) => ref.path)) {
    const file = await view.readIfPossible(path)
    if (file) files.push({ ...file, focus: refs.flatMap(selectedLines) })
  }
  const attached = excerpts(files, room * 0.4)
  const short = sections(
    `${continued ? 'The requester replies' : 'The task'}: ${request}`,
    edited.length > 0 && `The change so far is open in ${edited.join(', ')}. Edit it from there.`,
    describeSelections(context),
    plan && `The plan:\n${plan.steps.map((step) => `- ${step}`).join('\n')}`,
    openedTests.size > 0 && `For this task you may edit these tests: ${[...openedTests].join(', ')}.`,
  )
  const content = sections(
    !continued && guidanceSection((await view.readIfPossible('AGENTS.md'))?.text, room * 0.1),
    !continued &&
      `The project's files:\n${fileList(await bench.workspace.list(), Math.min(room * 0.1, 2000))}`,
    attached.text,
    isFailing(bench.currentTests()) &&
      (await describeChecks(null, bench, masker, Math.min(room * 0.1, 2000))),
    short,
  )
  return { role: 'user', content, short, files: attached.files }
}

export async function work(channel: Channel, bench: Workbench, input: WorkInput): Promise<Outcome> {
  const openedTests = await Promise.all(input.openedTests.map((path) => bench.workspace.resolve(path)))
  const desk = setDesk(channel, bench, { ...input, openedTests, findings: new FindingLog(input.onFinding) })
  return runToOutcome(desk, async (trail) => {
    const history = Array.isArray(input.history) ? (input.history as Message[]) : []
    const tools = toolsFor(desk, { edit: true })
    const model = await channel.model()
    bench.progress({ phase: 'agent', label: `${model.name} is working on the task` })
    const first = await opening(desk, input, history.length > 0, await channel.room(tools))
    trail.conversation = new Conversation(desk, tools, [
      { role: 'system', content: taskPrompt },
      ...history,
      first,
    ])
    trail.lastWords = await attemptUntilDone(trail.conversation, desk, input.plan ? 'edits' : 'reply')
  })
}

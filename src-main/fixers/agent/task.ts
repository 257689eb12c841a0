import type { EditSession } from '../../core/ports.ts'
import type { Outcome, WorkInput } from './api.ts'
import { attemptUntilDone } from './attempts.ts'
import { Conversation } from './conversation.ts'
import { excerpts, fileList } from './excerpt.ts'
import { describeChecks, isFailing } from './failures.ts'
import { FindingLog } from './findings.ts'
import type { Message } from './model-client/messages.ts'
import type { ModelSession } from './model-session.ts'
import { runToOutcome } from './outcome.ts'
import { guidanceSection, openedSection, sections, taskPrompt } from './prompts.ts'
import { byRelevance, codeAt, type Places, relatedCode } from './related-code.ts'
import { describeSelections, selectedLines } from './selections.ts'
import { tokensIn } from './tokens.ts'
import { type ToolContext, createToolContext } from './tool-context.ts'
import { toolsFor } from './tools/toolbox.ts'

/** The plan's files come first. The start of a long one says little, so it is shown only where the words lead. */
async function placesFor(
  { editSession, view }: ToolContext,
  { request, plan }: WorkInput,
  room: number,
): Promise<Places> {
  const related = await relatedCode(editSession.workspace, request)
  const planned: Places = new Map()
  for (const path of plan?.files ?? []) {
    const file = await view.readIfPossible(path)
    if (file && (related.has(path) || tokensIn(file.text) < room * 0.05))
      planned.set(path, related.get(path) ?? [])
  }
  return new Map([...planned, ...related])
}

async function opening(
  context: ToolContext,
  input: WorkInput,
  continued: boolean,
  room: number,
): Promise<Message> {
  const { editSession, view, masker, openedTests } = context
  const { request, plan, context: selections } = input
  const edited = (await editSession.openEdits()).map(({ path }) => path)
  const pointed = [...selections, ...edited.map((path) => ({ path }))]
  const files = []
  for (const [path, refs] of Map.groupBy(pointed, (ref) => ref.path)) {
    const file = await view.readIfPossible(path)
    if (file) files.push({ ...file, focus: refs.flatMap(selectedLines) })
  }
  const attached = excerpts(files, room * 0.4)
  const places = continued ? new Map<string, number[]>() : await placesFor(context, input, room)
  for (const path of attached.files) places.delete(path)
  const related = await codeAt(view, places, room)
  const listed = byRelevance(await editSession.workspace.list(), request, places)
  const short = sections(
    `${continued ? 'The requester replies' : 'The task'}: ${request}`,
    edited.length > 0 && `The change so far is open in ${edited.join(', ')}. Edit it from there.`,
    describeSelections(selections),
    plan && `The plan:\n${plan.steps.map((step) => `- ${step}`).join('\n')}`,
    openedSection([...openedTests]),
  )
  const content = sections(
    !continued && guidanceSection((await view.readIfPossible('AGENTS.md'))?.text, room * 0.1),
    !continued && `The project's files:\n${fileList(listed, Math.min(room * 0.025, 2000))}`,
    attached.text,
    related.text,
    isFailing(editSession.currentTests()) &&
      (await describeChecks(null, editSession, masker, Math.min(room * 0.1, 2000))),
    short,
  )
  return { role: 'user', content, short, files: [...attached.files, ...related.files] }
}

export async function work(
  modelSession: ModelSession,
  editSession: EditSession,
  input: WorkInput,
): Promise<Outcome> {
  const openedTests = await Promise.all(input.openedTests.map((path) => editSession.workspace.resolve(path)))
  const context = createToolContext(modelSession, editSession, {
    ...input,
    openedTests,
    findings: new FindingLog(input.onFinding),
  })
  return runToOutcome(context, async (trail) => {
    const history = Array.isArray(input.history) ? (input.history as Message[]) : []
    const tools = await toolsFor(context, { edit: true, report: false })
    const model = await modelSession.model()
    editSession.progress({ phase: 'agent', label: `${model.name} is working on the task` })
    const first = await opening(context, input, history.length > 0, await modelSession.room(tools))
    trail.conversation = new Conversation(context, tools, [
      { role: 'system', content: taskPrompt },
      ...history,
      first,
    ])
    trail.lastWords = await attemptUntilDone(trail.conversation, context, input.plan ? 'edits' : 'reply')
  })
}

import { holdsCredentials } from '../../../core/credential-files.ts'
import type { Plan } from '../../../core/model.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { PlanInput } from '../api.ts'
import { excerpts, fileList } from '../excerpt.ts'
import type { Message, Reply } from '../model-client/messages.ts'
import type { ModelSession } from '../model-session.ts'
import { ProjectView, withLf } from '../project-view.ts'
import { guidanceSection, openedSection, plannerPrompt, sections } from '../prompts.ts'
import { byRelevance, codeAt, relatedCode } from '../related-code.ts'
import { describeSelections, selectedLines } from '../selections.ts'
import { clip } from '../tokens.ts'
import type { ReadingContext } from '../tool-context.ts'
import { readFile } from '../tools/read-file.ts'
import { runCall } from '../tools/run-call.ts'
import { search } from '../tools/search.ts'
import { specsOf } from '../tools/tool.ts'
import { ROOMY_TOKENS } from '../tools/toolbox.ts'
import { obstaclesTo, without } from './off-limits.ts'
import { planJsonSchema, readPlan } from './read-plan.ts'

const TRIES = 3
const SMALL_MODEL_PLAN_TOKENS = 600
const MOST_READING_TURNS = 8
const MOST_RESULT_TOKENS = 8000

async function question(
  modelSession: ModelSession,
  input: PlanInput,
  reading?: ReadingContext,
): Promise<Message> {
  const { masker } = modelSession.options
  const { request, context, files, guidance, openedTests = [] } = input
  const room = await modelSession.room([])
  const views = []
  for (const ref of context.filter(({ path }) => !holdsCredentials(path))) {
    views.push({
      path: ref.path,
      text: await masker.mask(withLf(ref.text), ref.path),
      focus: selectedLines(ref),
    })
  }
  const attached = excerpts(views, room * 0.4)
  const places = reading && (await relatedCode(reading.editSession.workspace, request))
  const others = [...(places ?? [])].filter(([path]) => !attached.files.includes(path))
  const related = reading && (await codeAt(reading.view, new Map(others), room))
  const listed = fileList(byRelevance(files, request, places), Math.min(room * (reading ? 0.04 : 0.2), 6000))
  const short = sections(describeSelections(context), openedSection(openedTests), `The task: ${request}`)
  const content = sections(
    guidanceSection(guidance && (await masker.mask(guidance)), room * 0.1),
    `The project's files:\n${listed}`,
    attached.text,
    related?.text,
    short,
  )
  return { role: 'user', content, short, files: [...attached.files, ...(related?.files ?? [])] }
}

/** Lets the model read until it answers. No schema is asked for meanwhile, since that would keep it from calling a tool. */
async function readThenAnswer(messages: Message[], reading: ReadingContext): Promise<Reply | null> {
  const tools = [readFile, search]
  const model = await reading.modelSession.model()
  for (let turn = 0; turn < MOST_READING_TURNS; turn++) {
    const reply = await model.complete({ messages, tools: specsOf(tools) })
    if (reply.calls.length === 0) return reply
    messages.push({ role: 'assistant', content: reply.text, calls: reply.calls, reasoning: reply.reasoning })
    const share = Math.min(model.room() / 4 / reply.calls.length, MOST_RESULT_TOKENS)
    for (const call of reply.calls) {
      const { text, files } = await runCall(call, tools, reading, Math.max(share, 400))
      messages.push({ role: 'tool', callId: call.id, content: text, files })
    }
  }
  return null
}

/** The question with what was read for it, as some endpoints refuse calls in a request that offers no tools. */
function withoutCalls([system, asked, ...rest]: Message[]): Message[] {
  const read = rest.flatMap((message) => (message.role === 'tool' ? [message.content] : []))
  if (asked?.role !== 'user' || read.length === 0) return [system!, asked!]
  return [system!, { ...asked, content: sections(asked.content, 'What you have read:', ...read) }]
}

export async function makePlan(
  modelSession: ModelSession,
  input: PlanInput,
  editSession?: ReadingContext['editSession'],
): Promise<Plan> {
  const { masker } = modelSession.options
  const reading = editSession && {
    modelSession,
    masker,
    editSession,
    view: new ProjectView(editSession.workspace, masker),
  }
  const model = await modelSession.model()
  const opening: Message[] = [
    { role: 'system', content: plannerPrompt },
    await question(modelSession, input, reading),
  ]
  const canRead = reading && !model.facts.small && model.room() >= ROOMY_TOKENS
  const first = canRead ? await readThenAnswer(opening, reading) : null
  const messages = withoutCalls(opening)
  let problem = ''
  let refused: { plan: Plan | null; why: string } | null = null
  for (let tried = 0; tried < TRIES; tried++) {
    const reply =
      (tried === 0 && first) ||
      (await model.complete({
        messages,
        schema: { name: 'plan', schema: planJsonSchema },
        maxTokens: model.facts.small ? SMALL_MODEL_PLAN_TOKENS : undefined,
      }))
    const said = readPlan(reply.text)
    if ('plan' in said) {
      const obstacles = await obstaclesTo(said.plan, input, reading)
      if (obstacles.length === 0) return said.plan
      const wasTold = refused !== null
      refused = { plan: without(said.plan, obstacles), why: obstacles.map(({ why }) => why).join(' ') }
      if (wasTold) break
      problem = `${refused.why} Plan without that edit`
    } else if (refused) break
    else problem = reply.cutOff ? 'it was too long and was cut off' : said.problem
    messages.push(
      { role: 'assistant', content: clip(reply.text, 500), calls: [] },
      {
        role: 'user',
        content: `That is not a valid plan: ${problem}. Reply with only the JSON object, and keep it short.`,
      },
    )
  }
  if (refused?.plan) return refused.plan
  if (refused) {
    throw new Refusal(
      'forbidden',
      `${model.name} planned only edits that it may not make. ${refused.why} Nothing was changed. Reword the task, or open the tests that it must change to it.`,
    )
  }
  if (modelSession.escalate()) return makePlan(modelSession, input, editSession)
  throw new Refusal(
    'unavailable',
    `${model.name} gave no valid plan in ${TRIES} tries (${problem}). Nothing was changed. Reword the task, or choose a stronger model in Settings.`,
  )
}

import { holdsCredentials } from '../../../core/credential-files.ts'
import type { Plan } from '../../../core/model.ts'
import { Refusal } from '../../../core/refusal.ts'
import type { PlanInput } from '../api.ts'
import { excerpts, fileList } from '../excerpt.ts'
import type { Message } from '../model-client/messages.ts'
import type { ModelSession } from '../model-session.ts'
import { withLf } from '../project-view.ts'
import { guidanceSection, plannerPrompt, sections } from '../prompts.ts'
import { describeSelections, selectedLines } from '../selections.ts'
import { clip } from '../tokens.ts'
import { planJsonSchema, readPlan } from './read-plan.ts'

const TRIES = 3
const SMALL_MODEL_PLAN_TOKENS = 600

/** Paths that share a word with the request come first, so that they survive when the list is cut. */
function byRelevance(paths: readonly string[], request: string): string[] {
  const words = request.toLowerCase().match(/[\p{L}\d]{4,}/gu) ?? []
  const { near = [], far = [] } = Object.groupBy(paths, (path) =>
    words.some((word) => path.toLowerCase().includes(word)) ? 'near' : 'far',
  )
  return [...near, ...far]
}

async function question(
  { options: { masker } }: ModelSession,
  input: PlanInput,
  room: number,
): Promise<Message> {
  const { request, context, files, guidance } = input
  const views = []
  for (const ref of context.filter(({ path }) => !holdsCredentials(path))) {
    views.push({
      path: ref.path,
      text: await masker.mask(withLf(ref.text), ref.path),
      focus: selectedLines(ref),
    })
  }
  const attached = excerpts(views, room * 0.4)
  const short = sections(describeSelections(context), `The task: ${request}`)
  const content = sections(
    guidanceSection(guidance && (await masker.mask(guidance)), room * 0.1),
    `The project's files:\n${fileList(byRelevance(files, request), Math.min(room * 0.2, 6000))}`,
    attached.text,
    short,
  )
  return { role: 'user', content, short, files: attached.files }
}

export async function makePlan(modelSession: ModelSession, input: PlanInput): Promise<Plan> {
  const model = await modelSession.model()
  const messages: Message[] = [
    { role: 'system', content: plannerPrompt },
    await question(modelSession, input, model.room()),
  ]
  let problem = ''
  for (let tried = 0; tried < TRIES; tried++) {
    const reply = await model.complete({
      messages,
      schema: { name: 'plan', schema: planJsonSchema },
      maxTokens: model.facts.small ? SMALL_MODEL_PLAN_TOKENS : undefined,
    })
    const reading = readPlan(reply.text)
    if ('plan' in reading) return reading.plan
    problem = reply.cutOff ? 'it was too long and was cut off' : reading.problem
    messages.push(
      { role: 'assistant', content: clip(reply.text, 500), calls: [] },
      {
        role: 'user',
        content: `That is not a valid plan: ${problem}. Reply with only the JSON object, and keep it short.`,
      },
    )
  }
  if (modelSession.escalate()) return makePlan(modelSession, input)
  throw new Refusal(
    'unavailable',
    `${model.name} gave no valid plan in ${TRIES} tries (${problem}). Nothing was changed. Reword the task, or choose a stronger model in Settings.`,
  )
}

import { posix } from 'node:path'
import { z } from 'zod'
import { limits } from '../../../core/limits.ts'
import type { Plan } from '../../../core/model.ts'
import { endOfObject, isObject, type JsonObject, repaired } from '../model-client/json.ts'

const sentence = z.string().trim().min(1)
const insideProject = (path: string) => !/^(\/|[a-z]:|~|\.\.(\/|$))/i.test(path)

const planSchema = z.object({
  summary: sentence,
  steps: z.array(sentence).min(1),
  files: z
    .array(
      sentence
        .transform((path) => posix.normalize(path.replaceAll('\\', '/')))
        .refine(insideProject, 'must be a relative path inside the project'),
    )
    .max(limits.filesInChange),
  commands: z.array(sentence).max(limits.commandsInChange),
  risk: z.object({ level: z.enum(['low', 'medium', 'high']), reason: z.string() }),
})

const strictObject = (properties: Record<string, object>) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
})
const text = { type: 'string' }
const texts = (maxItems: number) => ({ type: 'array', items: text, maxItems })

/** In the subset that strict structured output takes. The bounds stop a small model that repeats itself. */
export const planJsonSchema = strictObject({
  summary: text,
  steps: { ...texts(12), minItems: 1 },
  files: texts(40),
  commands: texts(6),
  risk: strictObject({ level: { type: 'string', enum: ['low', 'medium', 'high'] }, reason: text }),
})

/** The JSON objects in a reply, mended where their syntax slips. One that never closes was cut off. */
function* objectsIn(reply: string): Generator<JsonObject> {
  for (let start = reply.indexOf('{'); start !== -1;) {
    const end = endOfObject(reply, start)
    if (end === null) return
    const value = repaired(reply.slice(start, end))
    if (isObject(value)) yield isObject(value.plan) ? value.plan : value
    start = reply.indexOf('{', end)
  }
}

/** A list of strings, from one string or from objects that hold theirs under one of `keys`. */
function strings(value: unknown, keys: string[]): unknown[] {
  const items: unknown[] = Array.isArray(value) ? value : [value ?? '']
  const inside = (item: JsonObject) => keys.map((key) => item[key]).find((field) => typeof field === 'string')
  return items.map((item) => (isObject(item) ? (inside(item) ?? item) : item)).filter((item) => item !== '')
}

/** Changes the shape of what the model said, and adds nothing to it. */
function reshaped(said: JsonObject) {
  const risk = said.risk ?? said.risk_level ?? said.riskLevel
  const { level, reason = '' } = isObject(risk) ? risk : { level: risk }
  return {
    summary: said.summary,
    steps: strings(said.steps, ['description', 'step', 'action', 'text', 'title']),
    files: said.files === undefined ? undefined : strings(said.files, ['path', 'file', 'name']),
    commands: strings(said.commands, ['command', 'run']),
    risk: { level: typeof level === 'string' ? level.trim().toLowerCase() : level, reason },
  }
}

export function readPlan(reply: string): { plan: Plan } | { problem: string } {
  const results = [...objectsIn(reply)].map((said) => planSchema.safeParse(reshaped(said)))
  const plan = results.findLast(({ success }) => success)?.data
  if (plan) return { plan: { ...plan, files: [...new Set(plan.files)] } }
  const issues = results.at(-1)?.error?.issues.map(({ path, message }) => `${path.join('.')}: ${message}`)
  return { problem: issues?.slice(0, 4).join('; ') ?? 'it holds no complete JSON object' }
}

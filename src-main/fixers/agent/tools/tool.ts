import { posix } from 'node:path'
import { z } from 'zod'
import { coerced } from '../model-client/coercion.ts'
import type { ToolSpec } from '../model-client/messages.ts'
import type { ReadingContext, ToolContext } from '../tool-context.ts'

export interface ToolResult {
  /** For the model. */
  text: string
  /** For the timeline and the audit log, so it holds no code. */
  detail: string
  /** The files whose code `text` carries. */
  files?: string[]
}

export interface Tool<Context = ToolContext> {
  spec: ToolSpec
  /** `room` is how many tokens the result may take. */
  run: (args: unknown, context: Context, room: number) => Promise<ToolResult>
}

export const specsOf = (tools: readonly Tool[]): ToolSpec[] => tools.map(({ spec }) => spec)

/** The model got something wrong and can put it right. What it may not do at all is a Refusal. */
export class Mistake extends Error {
  override readonly name = 'Mistake'
  readonly detail: string

  constructor(detail: string, advice: string) {
    super(advice)
    this.detail = detail
  }
}

export const MALFORMED = 'malformed call'

export function defineTool<Schema extends z.ZodObject, Context = ToolContext>(
  name: string,
  description: string,
  input: Schema,
  run: (args: z.output<Schema>, context: Context, room: number) => Promise<ToolResult>,
): Tool<Context> {
  const { $schema: _, ...parameters } = z.toJSONSchema(input, {
    io: 'input',
    // Bounds and defaults are checked here, and would cost tokens at every turn.
    override({ jsonSchema }) {
      for (const key of ['minLength', 'minimum', 'maxItems', 'default'] as const) delete jsonSchema[key]
    },
  })
  return {
    spec: { name, description, parameters: parameters as ToolSpec['parameters'] },
    run(args, context, room) {
      const parsed = input.safeParse(coerced(args, parameters as ToolSpec['parameters']))
      if (parsed.success) return run(parsed.data, context, room)
      const wrong = parsed.error.issues.map(
        ({ path, message }) =>
          `${path.join('.')}: ${message.endsWith('received undefined') ? 'missing' : message}`,
      )
      const needed = parameters.required?.join(', ') || 'no arguments'
      throw new Mistake(MALFORMED, `Wrong arguments. ${wrong.join('. ')}. Call ${name} again with ${needed}.`)
    },
  }
}

export async function noSuchFile(
  { editSession }: ReadingContext,
  path: string,
  likely?: string,
): Promise<Mistake> {
  const name = posix.basename(path)
  const alike = likely
    ? [likely]
    : (await editSession.workspace.list()).filter((file) => posix.basename(file) === name)
  const next = alike.length > 0 ? `Use ${alike.slice(0, 3).join(' or ')}.` : 'Use search to find its path.'
  return new Mistake('no such file', `There is no file ${path}. ${next}`)
}

/** Small models write numbers as strings. */
export const lineNumber = z.coerce.number().min(0).transform(Math.round)

import type { Context } from 'hono'
import type { z } from 'zod'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { parseInput } from '../../use-case/use-case.ts'
import { fieldsOf, type Route } from './routes.ts'

/** A query holds only text, so a value is whatever its field takes: text, a list, a number or a boolean. */
function queryValue(field: z.ZodType | undefined, texts: string[]): unknown {
  const [text = ''] = texts
  if (texts.length > 1) return texts
  if (!field || field.safeParse(text).success) return text
  return /^(0|-?[1-9]\d*|true|false)$/.test(text) ? JSON.parse(text) : text
}

function queryOf(route: Route, { req }: Context): object {
  const fields = new Map(Object.entries(fieldsOf(route)))
  const resumed = route.answer === 'events' ? req.header('last-event-id') : undefined
  const query = { ...req.queries(), ...(resumed && { after: [resumed] }) }
  return Object.fromEntries(
    Object.entries(query).map(([name, texts]) => [name, queryValue(fields.get(name), texts)]),
  )
}

async function bodyOf({ req }: Context): Promise<object> {
  const text = await req.text()
  let body: unknown
  try {
    body = JSON.parse(text.replace(/^\uFEFF/, '') || '{}')
  } catch (error) {
    throw new Refusal('invalid', `The body is not JSON: ${messageOf(error)}`)
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body))
    throw new Refusal('invalid', 'The body must be a JSON object. /openapi.json lists its fields.')
  const idempotencyKey = req.header('idempotency-key')
  return idempotencyKey ? { ...body, idempotencyKey } : body
}

export async function inputFor(
  route: Route,
  http: Context,
  { mayCall }: { mayCall: boolean },
): Promise<object> {
  const input = {
    ...(route.method === 'GET' ? queryOf(route, http) : await bodyOf(http)),
    ...http.req.param(),
  }
  // For the wrong role, the service's own refusal comes first, and is logged.
  if (mayCall) parseInput(route.input, input)
  return input
}

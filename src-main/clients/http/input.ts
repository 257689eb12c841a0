import { isUtf8 } from 'node:buffer'
import type { Context } from 'hono'
import type { z } from 'zod'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { parseInput } from '../../use-case/use-case.ts'
import { refuseBrokenText } from '../../use-case/whole-text.ts'
import { fieldsOf, type Route } from './routes.ts'

const notUtf8 = (part: string) =>
  new Refusal('invalid', `The ${part} is not UTF-8. Encode it as UTF-8, and send it again.`)

const escapesAreUtf8 = (url: string) =>
  (url.match(/(%[\da-f]{2})+/gi) ?? []).every((run) => isUtf8(Buffer.from(run.replaceAll('%', ''), 'hex')))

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
  const bytes = Buffer.from(await req.arrayBuffer())
  if (!isUtf8(bytes)) throw notUtf8('body')
  const text = bytes.toString()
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
  if (!escapesAreUtf8(http.req.url)) throw notUtf8('URL')
  const input = {
    ...(route.method === 'GET' ? queryOf(route, http) : await bodyOf(http)),
    ...http.req.param(),
  }
  refuseBrokenText(input)
  // For the wrong role, the service's own refusal comes first, and is logged.
  if (mayCall) parseInput(route.input, input)
  return input
}

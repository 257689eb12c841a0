import { z } from 'zod'
import { roles } from '../../core/actor.ts'
import { may } from '../../core/approvals/roles.ts'
import { refusalCodes } from '../../core/refusal.ts'
import { version } from '../../core/version.ts'
import { useCases } from '../../host/all-use-cases.ts'
import { namedAnswers } from './answers/answers.ts'
import { statusOf } from './errors.ts'
import { fieldsOf, healthPaths, openApiPaths, type Route, routes } from './routes.ts'

const mediaTypes = { json: 'application/json', events: 'text/event-stream', file: 'application/octet-stream' }

const errorSchema = z.object({
  error: z.object({
    code: z.enum([...refusalCodes, 'failed']),
    message: z.string(),
    line: z.int().optional(),
  }),
})

/** Zod points at a recursive part from the schema's own root, which here is a component of the document. */
function jsonSchema(schema: z.ZodType, component: string): object {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
  return JSON.parse(JSON.stringify(json).replaceAll('"$ref":"#', `"$ref":"#/components/schemas/${component}`))
}

const jsonOf = (component: string) => ({
  'application/json': { schema: { $ref: `#/components/schemas/${component}` } },
})

const operationId = ({ method, path }: Pick<Route, 'method' | 'path'>) =>
  method.toLowerCase() + path.replace(/\W+/g, '_')

const answerNames = new Map<z.ZodType, string>(
  Object.entries(namedAnswers).map(([name, schema]) => [schema, name]),
)
for (const route of routes)
  if (route.returns && !answerNames.has(route.returns))
    answerNames.set(route.returns, `${operationId(route)}_answer`)

function answerSchemas() {
  const registry = z.registry<{ id: string }>()
  for (const [schema, id] of answerNames) registry.add(schema, { id })
  const { schemas } = z.toJSONSchema(registry, {
    uri: (id) => `#/components/schemas/${id}`,
    // A later version may add fields.
    override({ jsonSchema: part }) {
      if (part.additionalProperties === false) delete part.additionalProperties
    },
  })
  return Object.entries(schemas).map(([id, { $schema: _dialect, $id: _id, ...schema }]) => [id, schema])
}

function answerOf({ answer, returns }: Route) {
  const schema = returns && { $ref: `#/components/schemas/${answerNames.get(returns)}` }
  if (answer === 'json') return { [mediaTypes.json]: { schema } }
  // OpenAPI 3.1 has no word for the items of a stream.
  return { [mediaTypes[answer]]: { schema: { type: 'string' }, ...(schema && { 'x-event-data': schema }) } }
}

const isInPath = ({ path }: Route, field: string) => path.includes(`/:${field}`)

function bodySchema(route: Route): z.ZodType {
  if (!route.path.includes(':')) return route.input
  return z.object(
    Object.fromEntries(Object.entries(fieldsOf(route)).filter(([name]) => !isInPath(route, name))),
  )
}

function parametersOf(route: Route) {
  return Object.entries(fieldsOf(route)).flatMap(([name, field]) => {
    const schema = () => jsonSchema(field, operationId(route))
    if (isInPath(route, name)) return { name, in: 'path', required: true, schema: schema() }
    if (name === 'idempotencyKey')
      return { name: 'Idempotency-Key', in: 'header', required: false, schema: schema() }
    const required = !field.safeParse(undefined).success
    return route.method === 'GET' ? { name, in: 'query', required, schema: schema() } : []
  })
}

function operationOf(route: Route) {
  const { needs } = useCases[route.useCase]
  const refusals = Object.entries(statusOf).map(([code, status]) => [
    status,
    { description: code, content: jsonOf('Error') },
  ])
  return {
    operationId: operationId(route),
    summary: route.summary,
    description: `Roles: ${roles.filter((role) => may(role, needs)).join(', ')}.`,
    tags: [route.path.startsWith('/api/call/') ? 'Use cases' : 'Routes'],
    parameters: parametersOf(route),
    ...(route.method !== 'GET' && {
      requestBody: { description: `At most ${route.bodyBytes} bytes.`, content: jsonOf(operationId(route)) },
    }),
    responses: {
      [route.status]: {
        description: 'Done.',
        content: answerOf(route),
      },
      ...(route.useCase.startsWith('plan.') && {
        202: { description: 'Still queued. Fetch it by its id.', content: answerOf(route) },
      }),
      ...Object.fromEntries(refusals),
      500: { description: 'failed', content: jsonOf('Error') },
    },
  }
}

/** A GET that no use case is behind. */
function simplePath(path: string, summary: string, answer: z.ZodType, more = {}) {
  const responses = {
    200: { description: 'Done.', content: { [mediaTypes.json]: { schema: jsonSchema(answer, '') } } },
    default: { description: 'Refused.', content: jsonOf('Error') },
  }
  const get = { operationId: operationId({ method: 'GET', path }), summary, responses, ...more }
  return [path, { get }] as const
}

export function openApiDocument() {
  const byPath = Map.groupBy(routes, ({ path }) => path.replace(/:(\w+)/g, '{$1}'))
  const methods = (same: Route[]) =>
    Object.fromEntries(same.map((route) => [route.method.toLowerCase(), operationOf(route)]))
  const bodies = routes
    .filter(({ method }) => method !== 'GET')
    .map((route) => [operationId(route), jsonSchema(bodySchema(route), operationId(route))])
  return {
    openapi: '3.1.0',
    info: { title: 'Countersign', version },
    security: [{ token: [] }],
    paths: Object.fromEntries([
      ...[...byPath].map(([path, same]) => [path, methods(same)] as const),
      ...healthPaths.map((path) =>
        simplePath(
          path,
          'Say whether the server can read its store.',
          z.object({ status: z.literal('ok') }),
          { security: [] },
        ),
      ),
      ...openApiPaths.map((path) =>
        simplePath(path, 'Give this document.', z.looseObject({ openapi: z.string() })),
      ),
    ]),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Error: jsonSchema(errorSchema, 'Error'),
        ...Object.fromEntries(answerSchemas()),
        ...Object.fromEntries(bodies),
      },
    },
  }
}

import { z } from 'zod'
import { roles } from '../../core/actor.ts'
import { may } from '../../core/approvals/roles.ts'
import { refusalCodes } from '../../core/refusal.ts'
import { version } from '../../core/version.ts'
import { useCases } from '../../host/use-cases.ts'
import { statusOf } from './errors.ts'
import { answerSchemas, fieldsOf, healthPaths, openApiPaths, type Route, routes } from './routes.ts'

const mediaTypes = { json: 'application/json', events: 'text/event-stream', file: 'application/octet-stream' }

const errorSchema = z.object({
  error: z.object({
    code: z.enum([...refusalCodes, 'failed']),
    message: z.string(),
    line: z.int().optional(),
  }),
})

/** Zod points at a recursive part from the schema's own root, which here is a component of the document. */
function jsonSchema(schema: z.ZodType, component: string, io: 'input' | 'output' = 'input'): object {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { io, unrepresentable: 'any' })
  return JSON.parse(JSON.stringify(json).replaceAll('"$ref":"#', `"$ref":"#/components/schemas/${component}`))
}

const jsonOf = (component: string) => ({
  'application/json': { schema: { $ref: `#/components/schemas/${component}` } },
})

const operationId = ({ method, path }: Pick<Route, 'method' | 'path'>) =>
  method.toLowerCase() + path.replace(/\W+/g, '_')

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
        content: route.returns ? jsonOf(route.returns) : { [mediaTypes[route.answer]]: {} },
      },
      ...(route.useCase.startsWith('plan.') && { 202: { description: 'Still queued. Fetch it by its id.' } }),
      ...Object.fromEntries(refusals),
    },
  }
}

/** A GET that no use case is behind. */
function simplePath(path: string, summary: string, more = {}) {
  const responses = { 200: { description: 'Done.' } }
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
        simplePath(path, 'Say whether the server can read its store.', { security: [] }),
      ),
      ...openApiPaths.map((path) => simplePath(path, 'Give this document.')),
    ]),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: {
        Error: jsonSchema(errorSchema, 'Error'),
        ...Object.fromEntries(
          Object.entries(answerSchemas).map(([name, schema]) => [name, jsonSchema(schema, name, 'output')]),
        ),
        ...Object.fromEntries(bodies),
      },
    },
  }
}

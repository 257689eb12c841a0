import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import { MB } from '../../core/limits.ts'
import { useCases } from '../../host/all-use-cases.ts'
import { sharedUseCases, type UseCaseName } from '../../host/use-cases.ts'
import { type Answering, answers } from './answers/answers.ts'
import { changeDecision, changeEvent, changeState } from './answers/change.ts'

export interface Route {
  method: 'GET' | 'POST' | 'PUT'
  path: string
  useCase: UseCaseName
  summary: string
  /** Made of the path's parameters and, for a GET, the query; otherwise the body. */
  input: z.ZodType
  bodyBytes: number
  status: 200 | 201
  answer: 'json' | 'events' | 'file'
  /** The answer, or for a stream the data of each event. null for a file. */
  returns: z.ZodType | null
  /** What to answer with, where that is not the use case's whole output. */
  shape?: (output: never) => unknown
}

const route = (
  method: Route['method'],
  path: string,
  useCase: Answering | 'audit.download',
  more: Partial<Route> = {},
): Route => ({
  method,
  path,
  useCase,
  summary: useCases[useCase].summary,
  input: useCases[useCase].httpInput ?? useCases[useCase].input,
  bodyBytes: useCases[useCase].bodyBytes ?? 2 * MB,
  status: 200,
  answer: 'json',
  returns: useCase === 'audit.download' ? null : answers[useCase],
  ...more,
})

const decisionOf = ({
  decision,
  id,
  status,
  digest: current,
  proof,
  evidence,
  approvals,
  comments,
}: Change) => ({
  id,
  status,
  digest: current,
  proof,
  verdict: evidence?.verdict ?? null,
  ...decision,
  approvals,
  comments,
})

const withAndWithoutApi = (each: Route) => [each, { ...each, path: `/api${each.path}` }]

const named: Route[] = [
  route('POST', '/generate-plan', 'plan.make'),
  route('POST', '/api/ai/plan', 'plan.make'),
  route('GET', '/api/ai/plan/:id', 'plan.show'),
  ...[
    route('POST', '/approvals', 'patch.submit', { status: 201 }),
    route('GET', '/approvals/:id/decision', 'change.show', {
      summary: "Show a change's decision, with its status, approvals and comments.",
      shape: decisionOf,
      returns: changeDecision,
    }),
    route('GET', '/approvals/:id/events', 'change.events', {
      summary: 'Follow what happens to a change, as server-sent events. Last-Event-ID resumes the stream.',
      input: useCases['change.events'].input.omit({ waitSeconds: true }),
      answer: 'events',
      returns: changeEvent.extend({ change: changeState }),
    }),
  ].flatMap(withAndWithoutApi),
  route('GET', '/api/cr', 'change.list'),
  route('GET', '/api/cr/:id', 'change.show'),
  route('GET', '/api/cr/:id/diff', 'change.diff'),
  route('GET', '/api/cr/:id/evidence', 'change.evidence'),
  route('POST', '/api/cr/:id/approve', 'change.approve'),
  route('POST', '/api/cr/:id/reject', 'change.reject'),
  route('POST', '/api/cr/:id/request-changes', 'change.requestChanges'),
  route('GET', '/api/audit', 'audit.list'),
  route('POST', '/api/audit/export', 'audit.download', { answer: 'file' }),
  route('GET', '/api/runtime', 'runtime.show'),
  route('GET', '/api/policy', 'policy.show'),
  route('PUT', '/api/policy/path-rules', 'policy.setPathRules'),
  route('GET', '/api/incident', 'incident.show'),
  route('PUT', '/api/incident', 'incident.set'),
]

/** Only shared use cases have a generic route: the others would act on the server's own folders and settings. */
const generic = (Object.keys(sharedUseCases) as Answering[]).map((name) =>
  route('POST', `/api/call/${name}`, name),
)

export const routes: Route[] = [...named, ...generic]

export const fieldsOf = ({ input }: Route): Record<string, z.ZodType> =>
  input instanceof z.ZodObject ? input.shape : {}

export const healthPaths = ['/health', '/api/health']
export const openApiPaths = ['/openapi.json', '/api/openapi.json']

import type { HttpBindings } from '@hono/node-server'
import { type Context, Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { Actor } from '../../core/actor.ts'
import { may } from '../../core/approvals/roles.ts'
import { Refusal } from '../../core/refusal.ts'
import { useCases } from '../../host/all-use-cases.ts'
import type { Service } from '../../host/service.ts'
import type { Output } from '../../host/use-cases.ts'
import { answerError } from './errors.ts'
import { inputFor } from './input.ts'
import { openApiDocument } from './openapi.ts'
import { rateLimit } from './rate-limit.ts'
import { healthPaths, openApiPaths, type Route, routes } from './routes.ts'
import { eventStream, fileStream } from './streams.ts'

const FAILED_SIGN_INS_PER_MINUTE = 60

type Env = { Bindings: HttpBindings; Variables: { actor: Actor } }

export interface AppOptions {
  requestsPerMinute: number
  /** Aborted when the server stops, which ends the requests that are only waiting. */
  stopping: AbortSignal
}

async function signIn(service: Service, { req }: Context): Promise<Actor> {
  const [, token] = /^bearer +(\S+) *$/i.exec(req.header('authorization') ?? '') ?? []
  if (token) return service.signIn({ token })
  throw new Refusal(
    'unauthenticated',
    'Send the header "Authorization: Bearer TOKEN". An Admin makes a token with "countersign token create".',
  )
}

async function answer(service: Service, route: Route, http: Context<Env>, stopping: AbortSignal) {
  const signal = AbortSignal.any([http.req.raw.signal, stopping])
  const actor = http.get('actor')
  const input = await inputFor(route, http, { mayCall: may(actor.role, useCases[route.useCase].needs) })
  const call = (given: object, as: Actor): Promise<unknown> =>
    service.call(route.useCase, given as never, { actor: as, door: 'http', signal })
  const output = await call(input, actor)
  if (route.answer === 'file') return fileStream(http, output as Output<'audit.download'>)
  if (route.answer === 'events') {
    type Batch = Output<'change.events'>
    const next = async (more: object) =>
      (await call({ ...input, ...more }, await signIn(service, http))) as Batch
    return eventStream(http, output as Batch, next, signal)
  }
  const queued = route.useCase.startsWith('plan.') && (output as Output<'plan.make'>).status === 'queued'
  const body = JSON.stringify(route.shape?.(output as never) ?? output ?? null)
  return http.body(body, queued ? 202 : route.status, { 'Content-Type': 'application/json' })
}

export function createApp(service: Service, { requestsPerMinute, stopping }: AppOptions) {
  const app = new Hono<Env>({ strict: false })
  const countRequest = rateLimit(requestsPerMinute, 'requests')
  const countFailure = rateLimit(FAILED_SIGN_INS_PER_MINUTE, 'failed sign-ins')
  app.onError(answerError)
  app.notFound((http) =>
    answerError(
      new Refusal(
        'not_found',
        `There is no route ${http.req.method} ${http.req.path}. /openapi.json lists them.`,
      ),
      http,
    ),
  )

  app.on('GET', healthPaths, (http) =>
    service.checkHealth().then(
      () => http.json({ status: 'ok' }),
      // Anyone may ask, so the answer does not say where the store is.
      () => answerError(new Refusal('unavailable', "The server can't read its store."), http),
    ),
  )

  // Before any body is read.
  app.use(async (http, next) => {
    stopping.throwIfAborted()
    http.header('Cache-Control', 'no-store')
    const actor = await signIn(service, http).catch((error: unknown) => {
      if (error instanceof Refusal && error.code === 'unauthenticated')
        countFailure(http.env.incoming.socket.remoteAddress ?? '', http)
      throw error
    })
    countRequest(actor.id, http)
    http.set('actor', actor)
    await next()
  })

  let document: object | undefined
  app.on('GET', openApiPaths, (http) => http.json((document ??= openApiDocument())))

  for (const route of routes) {
    const limit = bodyLimit({
      maxSize: route.bodyBytes,
      onError() {
        const size = `${route.bodyBytes / 1024 / 1024} MB`
        throw new Refusal('too_large', `The body is over this route's limit of ${size}. Send less at a time.`)
      },
    })
    app.on(route.method, route.path, limit, (http) => answer(service, route, http, stopping))
  }
  return app
}

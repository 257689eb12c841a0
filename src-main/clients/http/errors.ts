import type { Context } from 'hono'
import { Outage, publicMessage } from '../../core/outage.ts'
import { Refusal, type RefusalCode } from '../../core/refusal.ts'
import { systemTrouble } from '../../core/system-errors.ts'

export const statusOf = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
} as const satisfies Record<RefusalCode, number>

export const refusalBody = (refusal: Refusal) => ({
  error: { code: refusal.code, message: publicMessage(refusal), line: refusal.line },
})

const OUTAGE_LOGGED_EVERY_MS = 10_000
let outageLoggedAt = 0

/** Every client keeps asking during one. */
function logOutage({ message }: Outage): void {
  if (Date.now() - outageLoggedAt < OUTAGE_LOGGED_EVERY_MS) return
  outageLoggedAt = Date.now()
  console.error(message)
}

export function answerError(error: unknown, http: Context): Response {
  if (error instanceof Refusal) {
    if (error instanceof Outage) logOutage(error)
    if (error.code === 'unauthenticated') http.header('WWW-Authenticate', 'Bearer')
    return http.json(refusalBody(error), statusOf[error.code])
  }
  if (!http.req.raw.signal.aborted) console.error(error)
  const trouble = systemTrouble(error)
  if (trouble)
    return answerError(new Refusal('unavailable', `The server can't do that now: ${trouble.why}.`), http)
  return http.json(
    { error: { code: 'failed', message: "Something went wrong. The server's log has the details." } },
    500,
  )
}

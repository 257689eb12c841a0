import { type AnyUseCase, type Context, parseInput } from '../use-case/use-case.ts'
import type { TeamLink } from './link.ts'

/** Just under the five minutes after which Node's fetch gives up by itself. */
const LONG_MS = 290_000

/** Runs a shared use case on the server, which checks the role and logs a refusal itself. */
export async function callTeam<Given extends Context>(
  link: TeamLink,
  name: string,
  { input: schema, connected: { prepare, pace } = {} }: AnyUseCase<Given>,
  input: unknown,
  context: Given,
): Promise<unknown> {
  if (name === 'actor.me') return link.whoAmI()
  const body = prepare ? await prepare(parseInput(schema, input), context, link) : (input ?? {})
  // Only waiting is ever cut short: a write that was sent is always heard out.
  return link.call(
    name,
    body,
    pace && { timeLimitMs: LONG_MS, signal: pace === 'waits' ? context.signal : undefined },
  )
}

import { type AnyUseCase, type Context, parseInput } from '../use-case/use-case.ts'
import { ServerAway, type TeamLink } from './link.ts'

/** Just under the five minutes after which Node's fetch gives up by itself. */
const LONG_MS = 290_000

/** Runs a shared use case on the server, which checks the role and logs a refusal itself. */
export async function callTeam<Given extends Context>(
  link: TeamLink,
  name: string,
  { input: schema, needs, connected: { prepare, pace } = {} }: AnyUseCase<Given>,
  input: unknown,
  context: Given,
): Promise<unknown> {
  if (name === 'actor.me') return link.whoAmI()
  const body = prepare ? await prepare(parseInput(schema, input, context.door), context, link) : (input ?? {})
  const onlyReads = needs === 'read' || needs === 'read_own'
  // Only reading and waiting are ever cut short: a write that was sent is always heard out.
  const long = pace && { timeLimitMs: LONG_MS, signal: pace === 'waits' ? context.signal : undefined }
  return link.call(name, body, { ...long, onlyReads }).catch((error: unknown) => {
    if (onlyReads || !(error instanceof ServerAway) || !error.inDoubt) throw error
    const doubt = 'It may have done what was asked, so look when it is back, before you try again.'
    throw new ServerAway(`${error.message} ${doubt}`, true, { cause: error })
  })
}

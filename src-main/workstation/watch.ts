import { z } from 'zod'
import { changeId } from '../gate/inputs.ts'
import { showChange } from '../gate/read.ts'
import { findEvents } from '../store/audit/list.ts'
import { type WorkstationContext, workstationUseCase } from './context.ts'

const EVENTS_AT_ONCE = 500

const seq = z
  .int()
  .min(0)
  .max(2 ** 31 - 1)
const waitSeconds = (usual: number) =>
  z.number().min(0).max(240).default(usual).describe('How long to wait for news before answering without')

/** Reads again whenever the log grows, until the answer is `news`, the time is up or the caller has gone. */
async function readUntil<T>(
  { subscribe, signal }: WorkstationContext,
  seconds: number,
  read: () => Promise<T>,
  news: (answer: T) => boolean,
): Promise<T> {
  if (seconds === 0) return read()
  let moved = Promise.withResolvers<void>()
  let over = false
  const end = () => {
    over = true
    moved.resolve()
  }
  const timer = setTimeout(end, seconds * 1000)
  signal.addEventListener('abort', end)
  const unsubscribe = subscribe(({ type }) => type === 'changed' && moved.resolve())
  try {
    for (;;) {
      const answer = await read()
      if (news(answer) || over || signal.aborted) return answer
      await moved.promise
      moved = Promise.withResolvers()
    }
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', end)
    unsubscribe()
  }
}

export const auditHead = workstationUseCase({
  summary: "Give the number of the audit log's last event. With `after`, wait until it is another.",
  attempt: 'follow the audit log',
  needs: 'read_own',
  connected: { pace: 'waits' },
  input: z.object({ after: seq.optional(), waitSeconds: waitSeconds(0) }),
  handler: async ({ after, waitSeconds: seconds }, context) => ({
    seq: await readUntil(
      context,
      seconds,
      () => context.store.headSeq(),
      (head) => head !== after,
    ),
  }),
})

export const changeEvents = workstationUseCase({
  summary: "List what has happened to a change, oldest first, with the change's status and digest now.",
  attempt: 'follow a change',
  needs: 'read_own',
  connected: { pace: 'waits' },
  input: z.object({
    id: changeId,
    after: seq.default(0).describe('The `seq` of the last event that the caller has'),
    waitSeconds: waitSeconds(0),
  }),
  async handler({ id: prefix, after, waitSeconds: seconds }, context) {
    const { id } = await showChange.handler({ id: prefix }, context)
    const page = { after, order: 'asc', limit: EVENTS_AT_ONCE } as const
    const read = () => findEvents(context.store, { changeId: id }, page)
    const rows = await readUntil(context, seconds, read, ({ length }) => length > 0)
    const { status, digest } = await showChange.handler({ id }, context)
    const events = rows.map(({ seq: number, at, actor, action, summary }) => ({
      seq: number,
      at,
      actor,
      action,
      summary,
    }))
    return { id, status, digest, events }
  },
})

export const awaitVerdict = workstationUseCase({
  summary:
    'Wait until a change is no longer pending, and show it. If it still is when the time is up, ask again.',
  attempt: 'follow a change',
  needs: 'read_own',
  connected: { pace: 'waits' },
  // MCP clients commonly give up on a tool after a minute.
  input: z.object({ id: changeId, waitSeconds: waitSeconds(50) }),
  handler: ({ id, waitSeconds: seconds }, context) =>
    readUntil(
      context,
      seconds,
      () => showChange.handler({ id }, context),
      ({ status }) => status !== 'pending',
    ),
})

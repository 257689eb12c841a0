import {
  keepPreviousData,
  notifyManager,
  type Query as CachedQuery,
  QueryClient,
  skipToken,
  useQuery as useCachedQuery,
} from '@tanstack/react-query'
import type { RequestInput, RequestName, RequestOutput } from '../../src-preload/contract.ts'
import { call, onEvent, problemOf } from './call.ts'

// The main process owns the truth: nothing is retried, or kept once it is off the screen.
const defaults = { retry: false, gcTime: 0, networkMode: 'always' } as const
export const client = new QueryClient({ defaultOptions: { queries: defaults, mutations: defaults } })
notifyManager.setScheduler((notify) => queueMicrotask(notify))

export interface Query<Data> {
  /** undefined until the first answer for this input. */
  data: Data | undefined
  error: string | null
  /** The line of the input's text that the error is about. */
  errorLine?: number | undefined
  reload: () => void
}

interface QueryOptions {
  /** When it reads again. `refresh` suits what the audit log does not follow, such as the folder's files. */
  on?: 'changed' | 'refresh' | 'activity' | 'mutants' | 'never'
  /** Show the last answer until the one for a new input arrives. */
  keepLast?: boolean
  /** Stop the use case when nobody waits for its answer. */
  stoppable?: boolean
  /** Something besides the input that the answer depends on. */
  basis?: unknown
}

/** Reads a use case. A null input reads nothing. */
export function useQuery<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name> | null,
  { on = 'changed', keepLast, stoppable, basis }: QueryOptions = {},
): Query<RequestOutput<Name>> {
  const { data, error, refetch } = useCachedQuery<RequestOutput<Name>>(
    {
      queryKey: [on, name, input, basis],
      queryFn:
        input === null
          ? skipToken
          : ({ signal }) => {
              if (stoppable) signal.addEventListener('abort', () => void call('desktop.cancel', { name }))
              return call(name, input)
            },
      placeholderData: keepLast ? keepPreviousData : undefined,
      // The same answer is drawn again, since "5 min ago" ages.
      notifyOnChangeProps: ['data', 'dataUpdatedAt', 'error'],
    },
    client,
  )
  // An outage leaves on the screen what was there, with whatever is being done to it.
  const failure = data !== undefined && problemOf(error).code === 'unavailable' ? null : error
  return {
    data: failure ? undefined : data,
    error: failure?.message ?? null,
    errorLine: problemOf(error).line,
    reload: () => void refetch(),
  }
}

/** A busy run writes many events a second; a query reads at most this often. */
const REST_MS = 200
const due = new WeakSet<CachedQuery>()
let holds = 0

/** Invalidating would join a first read, which may have missed the event, and keep restarting a slow one. */
async function readAgain(query: CachedQuery) {
  if (due.has(query)) return
  due.add(query)
  await Promise.allSettled([query.promise])
  const { dataUpdatedAt, errorUpdatedAt, error } = query.state
  // A delay far below zero wraps round to one of weeks.
  const restMs = Math.max(0, Math.max(dataUpdatedAt, errorUpdatedAt) + REST_MS - Date.now())
  await new Promise((resolve) => setTimeout(resolve, restMs))
  due.delete(query)
  // These refusals are logged, which would set off the next read for ever.
  const refused = dataUpdatedAt === 0 && ['forbidden', 'conflict'].includes(problemOf(error).code)
  if (holds === 0 && !refused)
    await client.refetchQueries({ type: 'active', predicate: (other) => other === query })
}

export function readAllAgain(...triggers: QueryOptions['on'][]) {
  for (const on of triggers)
    for (const query of client.getQueryCache().findAll({ queryKey: [on] })) void readAgain(query)
}

/** Reads again without waiting to hear that the audit log grew. */
export const refresh = () => readAllAgain('changed', 'refresh')

/** Reads again at once, for a step that has to wait for the answers. */
export const readNow = () => client.refetchQueries({ type: 'active', queryKey: ['changed'] })

onEvent('changed', () => readAllAgain('changed'))
onEvent('activity', () => readAllAgain('activity'))
onEvent('mutants', () => readAllAgain('mutants'))

/** For steps between which the window's actor does not exist, so that every query would be refused. */
export function withoutRefreshes<Result>(steps: () => Promise<Result>): Promise<Result> {
  holds++
  return steps().finally(() => {
    holds--
    refresh()
  })
}

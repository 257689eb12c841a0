import { isAbsolute } from 'node:path'
import { z } from 'zod'
import type { Call } from '../../../host/use-cases.ts'
import type { Requests } from '../contract.ts'
import type { Session } from '../session.ts'

export type MethodName = Exclude<keyof Requests, 'initialize' | 'shutdown' | 'configure'>

export interface Method<Name extends MethodName> {
  params: z.ZodType<Requests[Name]['params']>
  answer: (
    params: Requests[Name]['params'],
    context: { call: Call; session: Session; signal: AbortSignal },
  ) => Promise<Requests[Name]['result']>
}

export type Methods<Names extends MethodName> = { [Name in Names]: Method<Name> }

/** The names that begin with one of these words. */
export type Under<Word extends string> = Extract<MethodName, Word | `${Word}/${string}`>

// These check the shape. Each use case has its own limits.
export const text = z.string()
export const nothing = z.object({})
export const byId = z.object({ id: text })
/** A relative one would depend on where the editor happened to start the host. */
export const inFolder = z.object({ folder: text.refine(isAbsolute, 'must be an absolute path') })
export const unsaved = z.array(text).optional()

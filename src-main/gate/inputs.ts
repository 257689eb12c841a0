import { z } from 'zod'

/** PostgreSQL can't store a NUL, and a terminal would obey an escape. */
const withoutControls = (text: string) => text.toWellFormed().replace(/[^\P{Cc}\n\t]/gu, '')

export const prose = (max: number) => z.string().max(max).overwrite(withoutControls).trim()

export const line = (max: number) => prose(max).overwrite((text) => text.replace(/\s+/g, ' '))

/** An id that the caller made up or was given. */
export const key = z
  .string()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'must hold no control character')

export const changeId = key.describe("A change's id, or the start of it")

export const digest = key.describe('The digest of the revision that the caller saw')

export const projectId = key
  .nullish()
  .describe("A project's id or name; leave it out for the default of every project")

export const modelRisk = z.object({ level: z.enum(['low', 'medium', 'high']), reason: line(4000) })

export const changesAtDigests = z
  .array(z.object({ id: changeId, digest }))
  .min(1)
  .max(1000)

/** Lower case only, so that two actors never look alike in the log. */
export const actorId = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._@-]{0,63}$/, 'An id has up to 64 lower-case letters, digits and . _ @ -')

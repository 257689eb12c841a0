import { Refusal } from '../../core/refusal.ts'

/** Anything else there is some other program's database. */
export const databaseUrl = (): string | undefined =>
  /^postgres(ql)?:/.test(process.env.DATABASE_URL ?? '') ? process.env.DATABASE_URL : undefined

export function requiredDatabaseUrl(): string {
  const url = databaseUrl()
  if (url) return url
  throw new Refusal(
    'invalid',
    "Set DATABASE_URL to the team's store, as postgres://USER:PASSWORD@HOST:5432/DATABASE.",
  )
}

export function requiredRedisUrl(): string {
  if (process.env.REDIS_URL) return process.env.REDIS_URL
  throw new Refusal('invalid', "Set REDIS_URL to the team's queue, as redis://HOST:6379.")
}

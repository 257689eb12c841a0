import { expect, onTestFinished, test } from 'vitest'
import { skipPostgres } from '../support/postgres.ts'
import { skipRedis, startRedis } from '../support/redis.ts'
import { newDatabase } from '../support/team-gate.ts'
import { runLoad } from './load.ts'

test.skipIf(skipPostgres || skipRedis)(
  'two servers and 50 clients lose and double no approval, and write one chain',
  { timeout: 240_000 },
  async () => {
    const redis = await startRedis()
    onTestFinished(() => redis.stop())
    const { faults, found } = await runLoad({
      databaseUrl: await newDatabase(),
      redisUrl: redis.url,
      servers: 2,
      clients: 50,
      rounds: 1,
    })
    expect(faults).toEqual([])
    expect(found).toEqual({ changes: 50, signedTwice: 50, approvalEvents: 100, intact: true })
  },
)

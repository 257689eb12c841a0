// The audit log's own tests, unchanged, with their store in PostgreSQL.
import { describe, vi } from 'vitest'
import { skipPostgres } from '../support/postgres.ts'

vi.stubEnv('TEST_GATE', 'postgres')

describe.skipIf(skipPostgres)('on PostgreSQL', async () => {
  await import('../audit/use-cases.test.ts')
  await import('../audit/reports.test.ts')
  await import('../audit/signed-exports.test.ts')
})

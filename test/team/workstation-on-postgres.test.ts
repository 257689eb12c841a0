// The workstation's own tests, unchanged, with their gate on a team's server.
import { describe, vi } from 'vitest'
import { skipPostgres } from '../support/postgres.ts'

vi.stubEnv('TEST_GATE', 'postgres')

describe.skipIf(skipPostgres)('connected to a server on PostgreSQL', async () => {
  await import('../workstation/apply.test.ts')
})

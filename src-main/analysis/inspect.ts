import pLimit from 'p-limit'
import type { Inspection } from '../core/decisions/decision.ts'
import { messageOf, Refusal } from '../core/refusal.ts'
import { digestOf, type Revision } from '../core/revision.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import type * as Jobs from './inspect.worker.ts'

export type Inspected = Pick<Revision, 'edits' | 'commands'>

const TIME_LIMIT_MS = 120_000

const jobs = workerJobs<typeof Jobs>(import.meta.url, 'inspect', 'process')
const inTurn = pLimit(1)
/** One revision is asked about several times in a row: by each proof, and then by the gate. */
let last: { key: string; inspection: Inspection } | undefined

async function askChild(revision: Inspected): Promise<Inspection> {
  try {
    return await jobs.run('inspect', [revision], AbortSignal.timeout(TIME_LIMIT_MS))
  } catch (error) {
    throw new Refusal(
      'invalid',
      `The change could not be read for secrets and destructive commands (${messageOf(error)}), so it can't be decided. ` +
        'Leave out generated or deeply nested files, and propose it again.',
      { cause: error },
    )
  }
}

/** Reads what a revision adds for secrets, destructive commands and gaming of tests. It runs none of it. */
export function inspectRevision({ edits, commands }: Inspected): Promise<Inspection> {
  return inTurn(async () => {
    const renames = edits.map(({ path, renamedFrom }) => [path, renamedFrom])
    const key = JSON.stringify([digestOf({ edits, commands, barePatch: null }), renames])
    if (last?.key !== key) last = { key, inspection: await askChild({ edits, commands }) }
    return last.inspection
  })
}

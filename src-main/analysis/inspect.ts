import type { Inspection } from '../core/decisions/decision.ts'
import { messageOf, Refusal } from '../core/refusal.ts'
import { digestOf, type Revision } from '../core/revision.ts'
import { workerFile } from '../platform/app-files.ts'
import { type Child, startChild } from './child.ts'

export type Inspected = Pick<Revision, 'edits' | 'commands'>

const IDLE_MS = 60_000
const TIME_LIMIT_MS = 120_000

let child: Child<Inspected, Inspection> | undefined
let stopTimer: NodeJS.Timeout | undefined
let queue: Promise<unknown> = Promise.resolve()
/** One revision is asked about several times in a row: by each proof, and then by the gate. */
let last: { key: string; inspection: Inspection } | undefined

function stopAfter(ms: number) {
  clearTimeout(stopTimer)
  stopTimer = setTimeout(() => child?.stop(), ms).unref()
}

async function askChild(revision: Inspected): Promise<Inspection> {
  if (!child?.running) child = startChild(workerFile(import.meta.url, 'inspect'))
  stopAfter(TIME_LIMIT_MS)
  try {
    const inspection = await child.ask(revision)
    stopAfter(IDLE_MS)
    return inspection
  } catch (error) {
    child.stop()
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
  const inspection = queue.then(async () => {
    const renames = edits.map(({ path, renamedFrom }) => [path, renamedFrom])
    const key = JSON.stringify([digestOf({ edits, commands, barePatch: null }), renames])
    if (last?.key !== key) last = { key, inspection: await askChild({ edits, commands }) }
    return last.inspection
  })
  queue = inspection.catch(() => undefined)
  return inspection
}

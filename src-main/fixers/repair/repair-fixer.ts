// The search itself is loaded only once a test fails.
import type { EditSession, Suspect } from '../../core/ports.ts'
import type { SourceFile } from '../../core/project.ts'
import type { Fixer } from '../fixer.ts'

const REPAIR_LIMIT_MS = 120_000

/** A slow suite gets the time for this many runs of it. */
const REPAIR_SUITE_RUNS = 20

export interface RepairTerms {
  files: SourceFile[]
  /** Where `files` are only some of the project's. */
  allFiles?: (() => Promise<SourceFile[]>) | undefined
  timeLimitSeconds: number | undefined
}

export const testsFail = (editSession: EditSession): boolean =>
  ['failed', 'timed_out'].includes(editSession.currentTests()?.outcome ?? '')

function optionsFor(editSession: EditSession, { files, allFiles, timeLimitSeconds }: RepairTerms) {
  const tests = editSession.currentTests()
  const suiteMs = tests?.outcome === 'failed' ? tests.durationMs : 0
  const timeLimitMs = (timeLimitSeconds ?? 0) * 1000 || Math.max(REPAIR_LIMIT_MS, REPAIR_SUITE_RUNS * suiteMs)
  return { files, allFiles, timeLimitMs }
}

/** The lines that the failing tests point at, without any search. */
export async function findSuspects(editSession: EditSession, terms: RepairTerms): Promise<Suspect[]> {
  if (!testsFail(editSession)) return []
  const { locateFaults } = await import('./repair.ts')
  return locateFaults(editSession, optionsFor(editSession, terms))
}

export const repairFixer = (terms: RepairTerms & { modelFollows: boolean }): Fixer => ({
  author: { engine: 'repair', name: 'Found by search' },
  hasWork: testsFail,
  async fix(editSession) {
    const { repairFailures } = await import('./repair.ts')
    const { summary, suspects, leads } = await repairFailures(editSession, optionsFor(editSession, terms))
    await editSession.discard()
    editSession.note({ kind: 'step', outcome: 'ok', text: summary })
    if (!testsFail(editSession)) return { end: 'done', suspects: [] }
    const notice = terms.modelFollows ? null : { code: 'repair_found_nothing' as const, message: summary }
    const first = leads.map(({ path, line }) => ({ path, line, score: 1 }))
    return { end: 'done', suspects: [...first, ...suspects], leads, notice }
  },
})

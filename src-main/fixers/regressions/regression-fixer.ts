// The search itself is loaded only once a test fails.
import type { History } from '../../core/history.ts'
import type { Masker } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Regression } from '../../core/regression.ts'
import { count } from '../../core/words.ts'
import type { Fixer } from '../fixer.ts'
import { testsFail } from '../repair/repair-fixer.ts'

const LIMIT_MS = 120_000

/** A slow suite gets the time for this many runs of it. */
const SUITE_RUNS = 20

/** What may be searched, and edited. */
export interface Ground {
  history: History
  /** The oldest commit to run, where the review's scope sets one. */
  since: string | null
  mayEdit: (path: string) => boolean
}

export interface RegressionTerms {
  /** null outside git. */
  open: () => Promise<Ground | null>
  /** false only names the culprits. */
  undo: boolean
  timeLimitSeconds: number | undefined
  mask: Masker['mask']
  onFound: (regression: Regression) => void
}

export const regressionFixer = (terms: RegressionTerms): Fixer => ({
  author: { engine: 'repair', name: 'Found by search' },
  onlyLooks: !terms.undo,
  hasWork: testsFail,
  async fix(editSession) {
    const tests = editSession.currentTests()
    const suiteMs = tests?.outcome === 'failed' ? tests.durationMs : 0
    const limitMs = (terms.timeLimitSeconds ?? 0) * 1000 || Math.max(LIMIT_MS, SUITE_RUNS * suiteMs)
    const deadline = Date.now() + limitMs
    const past = await terms.open().catch((error: unknown) => {
      if (error instanceof Refusal) return error
      throw error
    })
    if (past instanceof Refusal)
      return { end: 'done', remarks: [`The history was not searched. ${past.message}`] }
    if (!past) return { end: 'done' }
    const { RegressionSearch } = await import('./search.ts')
    const search = new RegressionSearch(editSession, { ...terms, ...past }, deadline)
    await search.run()
    const { culprits, runs } = search
    if (runs > 0) {
      const text = `The search for regressions ran the failing tests ${count(runs, 'time')}, and found ${count(culprits.length, 'culprit')}.`
      editSession.note({ kind: 'step', outcome: 'ok', text })
    }
    return { end: 'done', culprits, remarks: search.remarks() }
  },
})

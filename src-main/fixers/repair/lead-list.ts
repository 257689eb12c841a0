import type { CheckResult } from '../../core/check.ts'
import type { Sources } from './edit.ts'
import { explainLead } from './explain.ts'
import type { Lead } from './leads.ts'
import { bestFirst, type Fix } from './ranking/merit.ts'
import { sameTest } from './survey.ts'
import { asObserved, type ObservedTest } from './testers/tester.ts'

/** The leads of one search, each with the tests that its edit mends. */
export class LeadList {
  readonly #mendedBy = new Map<Lead, ReadonlySet<string>>()

  /** Takes the best of edits that were all too weak to propose. One that leaves tests failing points nowhere. */
  add(fixes: readonly Fix[], sources: Sources, results: CheckResult): void {
    const whole = fixes.filter(({ unmended }) => unmended.length === 0)
    const [fix] = bestFirst(whole)
    if (!fix) return
    const { path, line } = fix.candidate
    const real = asObserved(results).filter((test) => fix.mended.some((other) => sameTest(test, other)))
    const lead = { path, line, text: sources.get(path)!, tests: real.map(({ id }) => id) }
    this.#mendedBy.set({ ...lead, ...explainLead(fix, whole) }, new Set(fix.mended.map(({ id }) => id)))
  }

  /** Another search for this test would find the same edits. */
  covers(testId: string): boolean {
    return this.#mendedBy.values().some((ids) => ids.has(testId))
  }

  /** Those with a test that still fails. */
  open(tests: readonly ObservedTest[]): Lead[] {
    const failing = tests.filter((test) => !test.passed)
    return [...this.#mendedBy].flatMap(([lead, ids]) => (failing.some(({ id }) => ids.has(id)) ? lead : []))
  }
}

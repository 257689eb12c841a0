// What follows a verdict: mutants of a change that passes, or the search for the hunks that make one fail.
import type { CachedCheckRunner } from './cached-check-runner.ts'
import { findCulprit } from './culprit/find-culprit.ts'
import { runMutants } from './mutants/run-mutants.ts'
import type { FollowUp, FollowUpInput, Proved } from './proved.ts'
import { NotInstalled } from './stages/dependencies.ts'

export interface FollowUpOptions {
  budgetMs: number
  /** No run begins after this long. One that has begun may use the whole budget. */
  shareMs?: number
  /** Ends it early, as the budget does. */
  stop?: AbortSignal
  onProgress?: FollowUpInput['onProgress']
}

/** null when the workspace no longer gives the bytes that were proved. */
export async function followUp(
  checks: CachedCheckRunner,
  proved: Proved,
  { budgetMs, shareMs = budgetMs, stop, onProgress = () => {} }: FollowUpOptions,
): Promise<FollowUp | null> {
  const { before, after, verdict } = proved
  const work = async () => {
    // Hunks are put on the old code, and mutants into the new.
    const { edits, treeHash } = verdict.proof === 'failing' ? before : after
    if ((await checks.load(edits)) !== treeHash) return null
    const timeUp = new AbortController()
    const timer = setTimeout(() => timeUp.abort(), budgetMs)
    const signal = AbortSignal.any([checks.setup.signal, timeUp.signal, ...(stop ? [stop] : [])])
    const lastStart = performance.now() + shareMs
    const hasTime = () => !signal.aborted && performance.now() < lastStart
    const input = { ...proved, checks, signal, hasTime, onProgress }
    try {
      const culprit = verdict.proof === 'failing' ? await findCulprit(input) : null
      const mutants = verdict.proof === 'failing' ? null : await runMutants(input)
      const ending = signal.aborted && !timeUp.signal.aborted ? { stopped: true } : {}
      return { mutants: mutants && { ...mutants, ...ending }, culprit: culprit && { ...culprit, ...ending } }
    } finally {
      clearTimeout(timer)
      await checks.load(after.edits)
    }
  }
  try {
    return await checks.setup.dependencies.during(before.edits, after.edits, work)
  } catch (error) {
    if (error instanceof NotInstalled) return null
    throw error
  }
}

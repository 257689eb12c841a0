// What follows a verdict: mutants and behaviour for a change that passes, or the hunks that make one fail.
import { stepBetween } from '../core/edits/edit-stack.ts'
import type { Behaviour } from '../core/evidence.ts'
import { isSource } from './behaviour/changed-declarations.ts'
import { compareBehaviour } from './behaviour/compare-behaviour.ts'
import type { CachedCheckRunner } from './cached-check-runner.ts'
import { findCulprit } from './culprit/find-culprit.ts'
import { runMutants } from './mutants/run-mutants.ts'
import type { FollowUp, FollowUpInput, Proved } from './proved.ts'
import { narrowFixes } from './shortcuts/narrow-fix.ts'
import { NotInstalled } from './stages/dependencies.ts'

/** Less would not start a runner three times, and is better left to the mutants. */
const LEAST_FOR_BEHAVIOUR_MS = 2000

export interface FollowUpOptions {
  budgetMs: number
  /** No run begins after this long. A mutant's run that has begun may use the whole budget. */
  shareMs?: number
  /** Leaves the other of the two out. */
  only?: 'mutants' | 'behaviour' | undefined
  /** Given when behaviour was asked for. It multiplies the number of inputs. */
  depth?: number | undefined
  /** Ends it early, as the budget does. */
  stop?: AbortSignal
  onProgress?: FollowUpInput['onProgress']
  onComparing?: (isComparing: boolean) => void
}

function behaviourOf(input: FollowUpInput, deadline: number, depth: number | undefined): Promise<Behaviour> {
  const { checks, before, after } = input
  const leftMs = Math.ceil(deadline - performance.now())
  const timeUp = leftMs < LEAST_FOR_BEHAVIOUR_MS ? AbortSignal.abort() : AbortSignal.timeout(leftMs)
  const signal = AbortSignal.any([input.signal, timeUp])
  const [under, top] = [before.edits, after.edits]
  return compareBehaviour({
    checks,
    under,
    top,
    results: after.checks,
    coverage: after.coverage,
    signal,
    deadline,
    depth,
  })
}

/** The mutants give way to behaviour halfway through the time. Either has what the other leaves. */
async function followPassing(
  input: FollowUpInput,
  deadline: number,
  options: FollowUpOptions,
): Promise<FollowUp> {
  const { only, depth, onComparing } = options
  const halfway = (performance.now() + deadline) / 2
  const found: FollowUp = {}
  async function compare(): Promise<void> {
    if (only === 'mutants' || found.behaviour || options.stop?.aborted || input.checks.setup.signal.aborted)
      return
    onComparing?.(true)
    found.behaviour = await behaviourOf(input, deadline, depth)
    onComparing?.(false)
  }
  const giveWay = async () => (performance.now() >= halfway ? compare() : undefined)
  if (only !== 'behaviour') found.mutants = await runMutants(input, giveWay)
  await compare()
  return found
}

/** null when the workspace no longer gives the bytes that were proved. */
export async function followUp(
  checks: CachedCheckRunner,
  proved: Proved,
  options: FollowUpOptions,
): Promise<FollowUp | null> {
  const { budgetMs, shareMs = budgetMs, stop, onProgress = () => {} } = options
  const { before, after, verdict } = proved
  const work = async (): Promise<FollowUp | null> => {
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
      const found: FollowUp =
        verdict.proof === 'failing'
          ? { culprit: await findCulprit(input) }
          : await followPassing(input, lastStart, options)
      const { mutants, culprit, behaviour } = found
      const ending = signal.aborted && !timeUp.signal.aborted ? { stopped: true } : {}
      // Unless someone asked, a change with no code in these languages hears nothing of behaviour.
      const isOfUse =
        behaviour &&
        (options.depth !== undefined ||
          behaviour.inputs > 0 ||
          behaviour.notCompared.some(({ path }) => isSource(path)))
      const shortcuts = behaviour
        ? narrowFixes(verdict, behaviour, stepBetween(before.edits, after.edits))
        : []
      return {
        ...(shortcuts.length > 0 && { shortcuts }),
        ...(mutants && { mutants: { ...mutants, ...ending } }),
        ...(culprit && { culprit: { ...culprit, ...ending } }),
        ...(isOfUse && { behaviour: { ...behaviour, ...(behaviour.unfinished && ending) } }),
      }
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

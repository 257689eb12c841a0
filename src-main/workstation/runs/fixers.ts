import type { analyse } from '../../analysis/analyse.ts'
import { moveStep } from '../../core/edits/edit-stack.ts'
import type { Suspect, EditSession } from '../../core/ports.ts'
import type { SourceFile } from '../../core/project.ts'
import type { ChangeStack } from '../../fixers/change-stack.ts'
import type { ActiveRun } from './active-run.ts'

type LintFix = Awaited<ReturnType<typeof analyse>>['fixes'][number]

const REPAIR_LIMIT_MS = 120_000

/** A slow suite gets the time for this many runs of it. */
const REPAIR_SUITE_RUNS = 20

function testsFail(editSession: EditSession): boolean {
  const outcome = editSession.currentTests()?.outcome
  return outcome === 'failed' || outcome === 'timed_out'
}

/** Keeps each automatic fix that breaks nothing. */
export async function keepLintFixes(
  run: ActiveRun,
  stack: ChangeStack,
  fixes: readonly LintFix[],
): Promise<void> {
  const dismissed = new Set(
    run.state.findings.filter((finding) => finding.dismissed).map((finding) => finding.id),
  )
  const wanted = fixes.filter((fix) => !fix.findingIds.some((id) => dismissed.has(id)))
  const editSession = stack.sessionFor({ engine: 'lint', name: 'Lint fix' })
  run.update({ engines: [...run.state.engines, 'lint'] })
  for (const [done, { edits, ...draft }] of wanted.entries()) {
    run.progress({ phase: 'lint', label: 'Proving automatic fixes', done, total: wanted.length })
    const step = moveStep(edits, [], stack.top) ?? []
    if (step.length === 0) continue
    for (const { path, next } of step) await editSession.workspace.write(path, next)
    const { verdict } = await editSession.trial()
    if (verdict.proof === 'failing') {
      run.note({
        kind: 'step',
        outcome: 'failed',
        text: `Dropped "${draft.title}"`,
        detail: verdict.reasons.join(' '),
      })
      await editSession.discard()
    } else await editSession.keep(draft)
  }
}

export interface RepairOptions {
  files: SourceFile[]
  timeLimitSeconds: number | undefined
  /** false: only find the lines that the failing tests point at. */
  search: boolean
}

/** Test-guided repair. Returns the suspicious lines of whatever still fails. */
export async function repairTests(
  run: ActiveRun,
  stack: ChangeStack,
  options: RepairOptions,
): Promise<Suspect[]> {
  const editSession = stack.sessionFor({ engine: 'repair', name: 'Found by search' })
  const tests = editSession.currentTests()
  if (!tests || !testsFail(editSession)) return []
  const suiteMs = tests.outcome === 'timed_out' ? 0 : tests.durationMs
  const timeLimitMs = options.timeLimitSeconds
    ? options.timeLimitSeconds * 1000
    : Math.max(REPAIR_LIMIT_MS, REPAIR_SUITE_RUNS * suiteMs)
  const { locateFaults, repairFailures } = await import('../../fixers/repair/repair.ts')
  if (!options.search) return locateFaults(editSession, { files: options.files, timeLimitMs })
  run.update({ engines: [...run.state.engines, 'repair'] })
  const { summary, suspects } = await repairFailures(editSession, { files: options.files, timeLimitMs })
  await editSession.discard()
  run.note({ kind: 'step', outcome: 'ok', text: summary })
  if (!testsFail(editSession)) return []
  // A model takes over from here, so this has not limited the run.
  if (!run.state.model) run.notice('repair_found_nothing', summary)
  return suspects
}

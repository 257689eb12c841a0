import type { analyse } from '../../../analysis/analyse.ts'
import { moveStep } from '../../../core/edits/edit-stack.ts'
import type { Suspect, Workbench } from '../../../core/ports.ts'
import type { SourceFile } from '../../../core/project.ts'
import type { ChangeStack } from '../proving/change-stack.ts'
import type { ActiveRun } from './active-run.ts'

type LintFix = Awaited<ReturnType<typeof analyse>>['fixes'][number]

const REPAIR_LIMIT_MS = 120_000

/** A slow suite gets the time for this many runs of it. */
const REPAIR_SUITE_RUNS = 20

function testsFail(bench: Workbench): boolean {
  const outcome = bench.currentTests()?.outcome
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
  const bench = stack.benchFor({ engine: 'lint', name: 'Lint fix' })
  run.update({ engines: [...run.state.engines, 'lint'] })
  for (const [done, { edits, ...draft }] of wanted.entries()) {
    run.progress({ phase: 'lint', label: 'Proving automatic fixes', done, total: wanted.length })
    const step = moveStep(edits, [], stack.top) ?? []
    if (step.length === 0) continue
    for (const { path, next } of step) await bench.workspace.write(path, next)
    const { verdict } = await bench.trial()
    if (verdict.proof === 'failing') {
      run.note({
        kind: 'step',
        outcome: 'failed',
        text: `Dropped "${draft.title}"`,
        detail: verdict.reasons.join(' '),
      })
      await bench.discard()
    } else await bench.keep(draft)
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
  const bench = stack.benchFor({ engine: 'repair', name: 'Found by search' })
  const tests = bench.currentTests()
  if (!tests || !testsFail(bench)) return []
  const suiteMs = tests.outcome === 'timed_out' ? 0 : tests.durationMs
  const timeLimitMs = options.timeLimitSeconds
    ? options.timeLimitSeconds * 1000
    : Math.max(REPAIR_LIMIT_MS, REPAIR_SUITE_RUNS * suiteMs)
  const { locateFaults, repairFailures } = await import('../../../repair/repair.ts')
  if (!options.search) return locateFaults(bench, { files: options.files, timeLimitMs })
  run.update({ engines: [...run.state.engines, 'repair'] })
  const { summary, suspects } = await repairFailures(bench, { files: options.files, timeLimitMs })
  await bench.discard()
  run.note({ kind: 'step', outcome: 'ok', text: summary })
  if (!testsFail(bench)) return []
  // A model takes over from here, so this has not limited the run.
  if (!run.state.model) run.notice('repair_found_nothing', summary)
  return suspects
}

import { type CheckKind, type CheckResult, countsOf } from '../core/check.ts'
import type { CheckOptions, CheckRunner, Masker, Workspace } from '../core/ports.ts'
import { traced } from '../core/tracing.ts'
import { count } from '../core/words.ts'
import { maskCheck } from '../secrets/masking.ts'
import type { CheckTimes } from './check-times.ts'
import type { ChangedDependencies } from './stages/dependencies.ts'

interface CheckProgress {
  kind: CheckKind
  /** What is being checked, such as "with the change". */
  purpose: string
  /** Tests finished so far. */
  done: number
  /** Tests expected, from an earlier run; null when there was none. */
  total: number | null
}

export interface CheckSetup {
  workspace: Workspace
  runner: CheckRunner
  dependencies: ChangedDependencies
  masker: Masker
  times: CheckTimes
  signal: AbortSignal
  onStart: (kind: CheckKind, purpose: string) => void
  onProgress?: ((progress: CheckProgress) => void) | undefined
  onOutput: (data: string) => void
  /** A result that was measured earlier on the same files is used. */
  onStored: (result: CheckResult) => void
  onResult: (result: CheckResult, treeHash: string, purpose: string) => Promise<void>
}

export interface CheckRequest {
  kind: CheckKind
  treeHash: string
  /** What is being checked, such as "with the change". */
  purpose: string
  only?: CheckOptions['only'] | undefined
  inFolder?: boolean
  coverage?: CheckOptions['coverage']
}

/** A compiler may print nothing while it starts one process after another. So may a script that waits for ever. */
const SILENCES_WHILE_BUSY = 6

/** Runs one check on the workspace as it is. The result is masked and logged. */
export async function runAndRecord(
  setup: CheckSetup,
  { kind, treeHash, purpose, only, inFolder = false, coverage }: CheckRequest,
): Promise<CheckResult> {
  const { totalMs, silenceMs } = setup.times.limitsOf(kind)
  const silence = new AbortController()
  let timer: NodeJS.Timeout | undefined
  let heardAt = 0
  const total = only ? (only.cases?.length ?? null) : setup.times.testCount
  const progress = (done: number) =>
    setup.onProgress?.({ kind, purpose, done, total: kind === 'test' ? total : null })
  const raw = await traced(`check ${kind}`, { 'countersign.check.kind': kind }, async (span) => {
    const result = await setup.runner.run(kind, setup.workspace, {
      signal: AbortSignal.any([setup.signal, silence.signal]),
      timeLimitMs: totalMs,
      ...(only && { only }),
      inFolder,
      ...(coverage && { coverage }),
      ...(setup.onProgress && { onFinished: progress }),
      onStart() {
        if (silenceMs !== null) timer = setTimeout(() => silence.abort(), silenceMs)
        heardAt = performance.now()
        setup.onStart(kind, purpose)
        progress(0)
      },
      onNewProcess() {
        if (performance.now() - heardAt < (silenceMs ?? 0) * SILENCES_WHILE_BUSY) timer?.refresh()
      },
      onOutput(data) {
        heardAt = performance.now()
        timer?.refresh()
        setup.onOutput(data)
      },
    })
    span.setAttribute('countersign.check.outcome', result.outcome)
    return result
  }).finally(() => clearTimeout(timer))
  const problem = `The ${kind} check printed nothing for ${(silenceMs ?? 0) / 1000} s and was stopped. If it needs longer, set a time limit in the project's checks.`
  const hung = raw.outcome === 'cancelled' && !setup.signal.aborted
  const result = await maskCheck(setup.masker, hung ? { ...raw, outcome: 'timed_out', problem } : raw)
  await setup.onResult(result, treeHash, purpose)
  setup.signal.throwIfAborted()
  return result
}

/** Such as "npm test: 1 passed, 5 failed". */
export function describeCheck(check: CheckResult): string {
  const counts = check.kind === 'test' && check.outcome !== 'timed_out' ? countsOf(check) : null
  if (!counts) return `${check.command}: ${check.outcome.replaceAll('_', ' ')}`
  const loadErrors = counts.loadErrors > 0 ? `, ${count(counts.loadErrors, 'error')} outside any test` : ''
  return `${check.command}: ${counts.passed} passed, ${counts.failed} failed${loadErrors}`
}

import type { Change } from '../../core/change.ts'
import { type CheckResult, couldNotRun, countsOf, testCheckOf } from '../../core/check.ts'
import { digestOf, type FileEdit } from '../../core/revision.ts'
import type { Notice } from '../../core/run.ts'
import { type EditSessionOwner, ChangeStack } from '../../fixers/change-stack.ts'
import type { Fixer } from '../../fixers/fixer.ts'
import type { Layer } from '../../fixers/layers.ts'
import { pruneCache } from '../../platform/cache.ts'
import { cacheFolder } from '../../platform/home.ts'
import type { ProofSession } from '../../proof/session.ts'
import { describeSetAside, withoutSetAside } from '../../proof/stages/set-aside.ts'
import { loadErrorSummary } from '../../proof/verdict.ts'
import { manifestProblem } from '../../runners/node/packages.ts'
import { sandboxStatus } from '../../sandbox/sandbox.ts'
import type { LearningMasker } from '../../secrets/masking.ts'
import { cleanWorkspaces } from '../../workspace/workspaces.ts'
import { commandsOf } from '../changes/current-edits.ts'
import { renewTwin, submit } from '../changes/submit.ts'
import { followVerdicts, type Kept } from '../follow-ups/follow-verdicts.ts'
import { withProofSession, lastTestMs } from '../proof-session.ts'
import type { ActiveRun, RunOutcome } from './active-run.ts'
import { runFixers } from './fixers.ts'
import { outlineOf } from './test-outline.ts'

export interface FixingOptions {
  signal: AbortSignal
  masker: LearningMasker
  testCommand: string | null
  /** No model and no outside agent is among the fixers. */
  ownCode?: boolean
  timeLimitSeconds?: number | undefined
  /** Gets the baseline's checks and the project's files, before any fixer's turn. */
  onBaseline?: (checks: readonly CheckResult[], paths: string[]) => Promise<void>
  /** The changes to work on top of. */
  layers?: Layer[]
  /** The change that the work revises, and the stack with its edits, which start out open. */
  revises?: { change: Change; top: readonly FileEdit[] }
}

async function baselineNotice(tests: CheckResult | undefined, root: string): Promise<Notice | null> {
  const nextStep = "Changes will be untested. Add tests, or set the test command in the project's checks."
  if (!tests) {
    const problem = await manifestProblem(root)
    const advice = problem ? `${problem} Changes will be untested until it is corrected.` : nextStep
    return { code: 'no_tests', message: `No test command was found. ${advice}` }
  }
  const message = tests.problem ?? `"${tests.command}" did not finish.`
  if (tests.outcome === 'missing_dependencies' || tests.outcome === 'environment_not_ready')
    return { code: tests.outcome, message }
  if (tests.outcome === 'timed_out') return { code: 'baseline_timed_out', message }
  if (tests.framework === 'exit-code' || tests.tests.length > 0) return null
  const cause = loadErrorSummary(tests)
  if (!cause) return { code: 'no_tests', message: `"${tests.command}" found no tests. ${nextStep}` }
  return {
    code: 'baseline_broken',
    message: `No test runs in the project as it is. ${cause} If a step before the tests is at fault, such as a linter, set a test command without it. The checks' output has the rest.`,
  }
}

function ownerFor(run: ActiveRun, { signal, testCommand }: FixingOptions): EditSessionOwner {
  const { context, project } = run
  return {
    signal,
    note: (activity) => run.note(activity),
    progress: (progress) => run.progress(progress),
    measured: (tests) => run.measured(tests?.partial ? null : countsOf(tests)),
    async submit({ draft, revises, ...proved }) {
      const { title, reason, modelRisk, findingIds = [] } = draft
      const commands = draft.commands ?? (revises ? await commandsOf(context, revises) : [])
      const proposal = {
        project,
        title,
        reason,
        commands,
        modelRisk,
        revises,
        testCommand,
        runId: run.state.id,
        ...proved,
      }
      const unchanged = revises?.digest === digestOf({ edits: proved.edits, commands, barePatch: null })
      if (unchanged && !revises.stale) return revises
      // A review finds again what an earlier one found. A task is a new request, with a plan's risk of its own.
      const twin = run.state.kind === 'review' && !revises ? await renewTwin(context, proposal) : null
      const change = twin ?? (await submit(context, proposal))
      await run.addChange(change, findingIds)
      run.note({
        kind: 'change',
        outcome: change.proof === 'failing' ? 'failed' : 'ok',
        text: `${twin ? 'Found again, and still open:' : 'Proposed'} "${change.title}": ${change.proof}`,
      })
      return change
    },
    async withdraw({ id, title }, why) {
      await run.withdrawChange(await context.gate('change.skip', { id, comment: why }))
      run.note({ kind: 'change', outcome: 'ok', text: `Withdrew "${title}". ${why}` })
    },
  }
}

/** Runs the full suite once on all the changes, which settles the evidence that was provisional. */
async function proveTogether(run: ActiveRun, proofSession: ProofSession, stack: ChangeStack): Promise<void> {
  if (stack.submitted.size === 0) return
  run.progress({
    phase: 'prove',
    label: 'Running every check on the changes together',
    estimateMs: proofSession.times.estimateMs('test'),
  })
  const together = await proofSession.prove([], stack.top, { draft: true })
  run.measured(together.verdict.after)
  for (const { change } of stack.layers) {
    const alone = stack.submitted.get(change.id)
    if (alone?.proofResult.scope !== 'provisional') continue
    // Only when the batch fails is each change worth a full run of its own.
    const proofResult =
      together.verdict.proof === 'failing' || stack.layers.length === 1
        ? await proofSession.prove(alone.under, alone.top)
        : { ...alone.proofResult, scope: 'batch' as const, checks: together.checks }
    alone.proofResult = proofResult
    const evidence = { ...(await proofSession.forEvidence(proofResult)), digest: change.digest }
    await run.addChange(await run.context.gate('gate.attachEvidence', { id: change.id, evidence }))
  }
}

/** The run's changes that still stand. Lint fixes come last, since their mutants say the least. */
function keptBy({ state }: ActiveRun, proofSession: ProofSession, stack: ChangeStack): Kept[] {
  const isLint = ({ change }: Kept) => Number(change.author.engine === 'lint')
  const kept = state.changes.flatMap((change) => {
    const alone = stack.submitted.get(change.id)
    const isDue = alone && change.status !== 'skipped'
    const proved = isDue && proofSession.groundsOf(alone.proofResult)
    return proved ? { change, proved } : []
  })
  return kept.sort((a, b) => isLint(a) - isLint(b))
}

/** Measures the baseline, lets the fixers make changes, and proves them together. */
export async function fixing(run: ActiveRun, options: FixingOptions, fixers: Fixer[]): Promise<RunOutcome> {
  const { context, project } = run
  const sandbox = await sandboxStatus()
  if (sandbox.problem) run.notice('no_sandbox', sandbox.problem)
  const estimateMs = await lastTestMs(context, project)
  run.progress({ phase: 'baseline', label: "Running the project's checks", estimateMs })
  await Promise.all([cleanWorkspaces(context.home), pruneCache(cacheFolder(context.home))])
  const { result, kept, budgetMs } = await withProofSession(
    context,
    project,
    { unattended: true, ...options, runId: run.state.id, note: (activity) => run.note(activity) },
    async (proofSession) => {
      const baseline = await proofSession.baseline()
      const tests = testCheckOf(baseline.checks)
      const notice = await baselineNotice(tests, project.path)
      if (notice) run.notice(notice.code, notice.message)
      const setAside = await proofSession.setAside()
      for (const message of describeSetAside(setAside)) run.notice('tests_set_aside', message)
      run.update({
        tests: { before: countsOf(tests), after: countsOf(tests) },
        testCheck: tests ? await outlineOf(withoutSetAside(tests, setAside), options.masker) : null,
        checked: [
          ...run.state.checked,
          ...baseline.checks.filter((check) => !couldNotRun(check)).map((check) => check.command),
        ],
      })
      await options.onBaseline?.(baseline.checks, await proofSession.workspace.list())
      await run.save()
      const stack = new ChangeStack(proofSession, ownerFor(run, options), options.layers)
      await stack.load()
      if (options.revises) await proofSession.workspace.setEdits(options.revises.top)
      const result = await runFixers(run, stack, fixers, options.revises?.change ?? null, options.masker)
      await proveTogether(run, proofSession, stack)
      return { result, kept: keptBy(run, proofSession, stack), budgetMs: proofSession.times.mutantsMs }
    },
  )
  followVerdicts(context, { ...options, project, budgetMs }, kept)
  return result
}

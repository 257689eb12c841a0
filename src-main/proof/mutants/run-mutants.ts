import type { CheckResult } from '../../core/check.ts'
import { stepBetween } from '../../core/edits/edit-stack.ts'
import type { Mutants } from '../../core/evidence.ts'
import { isJavaScript } from '../../languages/javascript/syntax-tree.ts'
import { withFault } from '../../languages/mutants/mutant.ts'
import { filesOf } from '../cached-check-runner.ts'
import { textIn } from '../cases/split-step.ts'
import type { FollowUpInput } from '../proved.ts'
import { passed, stageInput, withIds } from '../stages/stage.ts'
import { CommandTrials } from './command-trials.ts'
import type { Covering, Outcome } from './outcome.ts'
import { inTurns, lineKey, mutantsOfStep, type PlacedMutant } from './plan.ts'
import { survivorOf } from './survivor.ts'
import { WarmTrials } from './warm-trials.ts'

/** More on one line would ask for the same test. */
const MOST_SURVIVORS_ON_A_LINE = 3

function coveringOf(
  { after }: FollowUpInput,
  results: CheckResult,
  { source, line, kind }: PlacedMutant,
): Covering {
  const passing = results.tests.filter(passed)
  // A hunk's first line need not be run by all the tests that run the rest.
  const { tests = [], files = [] } = (kind !== 'hunk' && after.coverage?.testsOn(source.path, line)) || {}
  const known = tests.length + files.length > 0
  if ((known ? tests : passing).some(({ file }) => file === null)) return { files: [], tests: null }
  if (!known) return { files: filesOf(passing), tests: null }
  return {
    files: [...new Set([...filesOf(tests), ...files])].sort(),
    tests: files.length === 0 ? tests : null,
  }
}

/** A survivor is stored and shown, so none may hold a secret or a part of one. */
async function withoutSecrets({ checks }: FollowUpInput, mutants: PlacedMutant[]): Promise<PlacedMutant[]> {
  const { mask } = checks.setup.masker
  const safe: PlacedMutant[] = []
  for (const [{ path, text }, own] of Map.groupBy(mutants, ({ source }) => source)) {
    const [lines, masked] = [text.split('\n'), (await mask(text, path)).split('\n')]
    for (const mutant of own) {
      const span = [
        mutant.line - 1,
        mutant.line + text.slice(mutant.start, mutant.end).split('\n').length - 1,
      ]
      const old = mutant.kind === 'hunk' ? mutant.replacement : ''
      if (
        String(lines.slice(...span)) === String(masked.slice(...span)) &&
        (!old || (await mask(old, path)) === old)
      )
        safe.push(mutant)
    }
  }
  return safe
}

function summarise(outcomes: Map<PlacedMutant, Outcome>, untried: number): Mutants {
  const inOrder = [...outcomes].sort(
    ([a], [b]) => a.source.path.localeCompare(b.source.path) || a.start - b.start,
  )
  const survived = inOrder.flatMap(([mutant, { is }]) => (is === 'survived' ? survivorOf(mutant) : []))
  const catches = inOrder.flatMap(([{ source, line }, outcome]) =>
    outcome.is === 'caught' ? { path: source.path, line, test: outcome.test } : [],
  )
  const caughtBy = [...Map.groupBy(catches, ({ path, line }) => `${path}:${line}`).values()].map(
    (own) => own.find(({ test }) => test !== null) ?? own[0]!,
  )
  return { tried: catches.length + survived.length, caught: catches.length, survived, caughtBy, untried }
}

/** null when the results name no tests that could catch one. `giveWay` may use the workspace between two mutants. */
export async function runMutants(
  input: FollowUpInput,
  giveWay: () => Promise<void>,
): Promise<Mutants | null> {
  const { checks, before, after, verdict, signal } = input
  const stage = stageInput(checks, before, after, stepBetween(before.edits, after.edits))
  if (!stage?.newResults.tests.some(passed)) return null
  const { step, edits, newResults } = stage
  const isRun = ({ source, line }: PlacedMutant) =>
    !verdict.coverage?.notRun.some(({ path, from, to }) => path === source.path && from <= line && line <= to)
  // With the only edit to the code taken back, it is the old code, which the proof has already run.
  const isOldCode = (mutant: PlacedMutant) =>
    mutant.kind === 'hunk' &&
    verdict.fixed.length > 0 &&
    edits.split.code.length === 1 &&
    withFault(mutant.source.text, mutant) === textIn(edits.split.code[0]!.base)
  const all = await mutantsOfStep(step, edits.split.code, verdict.fixed.length > 0)
  let waiting = inTurns(
    await withoutSecrets(
      input,
      all.filter((mutant) => isRun(mutant) && !isOldCode(mutant)),
    ),
  )

  const outcomes = new Map<PlacedMutant, Outcome>()
  const scripts = [...new Set(waiting.map(({ source }) => source))].filter(({ path }) => isJavaScript(path))
  await using command = new CommandTrials(input, newResults)
  const coverings = new Map(waiting.map((mutant) => [mutant, coveringOf(input, newResults, mutant)]))
  await using warm = await WarmTrials.open(input, newResults, scripts, [...coverings.values()])
  // The test files that came with the change, and then those that caught a mutant. The last runs first.
  const likeliest = edits.split.testFiles.map(({ path }) => path)
  try {
    while (waiting[0] && input.hasTime()) {
      input.onProgress(outcomes.size, outcomes.size + waiting.length)
      const [mutant] = waiting
      const { files, tests } = coverings.get(mutant)!
      const covering = {
        tests,
        files: files.toSorted((a, b) => likeliest.lastIndexOf(b) - likeliest.lastIndexOf(a)),
      }
      let outcome = await warm?.try(mutant, covering)
      if (!outcome) {
        outcome = await command.try(mutant, covering)
        if (warm) await checks.load(after.edits)
      }
      outcomes.set(mutant, outcome)
      if (outcome.is === 'caught') likeliest.push(...filesOf(withIds(newResults, [outcome.test ?? ''])))
      const onItsLine = (other: PlacedMutant) => lineKey(other) === lineKey(mutant)
      const survivors = [...outcomes].filter(([other, { is }]) => is === 'survived' && onItsLine(other))
      waiting = waiting
        .slice(1)
        .filter((other) => survivors.length < MOST_SURVIVORS_ON_A_LINE || !onItsLine(other))
      if (waiting.length > 0) await giveWay()
    }
  } catch (error) {
    if (!signal.aborted) throw error
  }
  return summarise(outcomes, waiting.length)
}

import { linesIn } from '../../core/edits/byte-lines.ts'
// The fewest hunks of a failing change that, put on the old code, fail in the same way.
import { stepBetween, withStep } from '../../core/edits/edit-stack.ts'
import { keepHunks } from '../../core/edits/hunks.ts'
import { foldRenames, hunksOf, isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { Culprit, Fault, LineRange } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import { languageOf } from '../../languages/tokens.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { inFiles, type Selection } from '../cached-check-runner.ts'
import type { FollowUpInput } from '../proved.ts'
import { NotInstalled } from '../stages/dependencies.ts'
import { syntaxStage } from '../stages/syntax.ts'
import { smallerFailing } from './minimise.ts'
import { type Symptom, symptomsOf } from './symptom.ts'

interface Piece {
  range: LineRange
  /** Two for a file that was moved. */
  edits: FileEdit[]
  /** Which hunk of the edit; null for a file that goes only as a whole. */
  hunk: number | null
}

function piecesOf(step: readonly FileEdit[]): Piece[] {
  return foldRenames(step).flatMap((edit): Piece[] => {
    const { path, base, next, renamedFrom } = edit
    const edits = step.filter((each) => each.path === path || each.path === renamedFrom)
    const last = isBinaryEdit(edit) ? 1 : Math.max(1, linesIn(next).length)
    const hunks = base && next && !renamedFrom && !isBinaryEdit(edit) ? hunksOf(edit) : []
    if (hunks.length === 0) return [{ range: { path, from: 1, to: last }, edits, hunk: null }]
    return hunks.map(({ newStart, newLines }, hunk) => {
      const from = Math.min(newStart, last)
      return { range: { path, from, to: Math.max(from, newStart + newLines - 1) }, edits, hunk }
    })
  })
}

const stepOf = (pieces: readonly Piece[]): FileEdit[] =>
  [...Map.groupBy(pieces, ({ edits }) => edits)].flatMap(([edits, own]) => {
    const hunks = own.flatMap(({ hunk }) => hunk ?? [])
    return hunks.length > 0 ? keepHunks(edits[0]!, hunks) : edits
  })

class TimeUp extends Error {}

/** Whether a step from the old code shows the failure. */
type Trial = (step: FileEdit[]) => Promise<boolean>

function byRunning(input: FollowUpInput, symptom: Symptom, only: Selection, build: boolean): Trial {
  const { checks, before, signal } = input
  const { runner, workspace, times } = checks.setup
  const { check, timeLimitMs = times.limitsOf(check).totalMs } = symptom
  return async (step) => {
    try {
      await checks.load(withStep(before.edits, step))
    } catch (error) {
      if (error instanceof NotInstalled) return false
      throw error
    }
    if (build) await runner.run('build', workspace, { signal })
    const run = await runner.run(check, workspace, { signal, timeLimitMs, ...(only && { only }) })
    if (signal.aborted) throw new TimeUp()
    return symptom.isIn(run, step)
  }
}

/** The cheapest first. Not all of them need show the failure, since tests may need a build or each other. */
function trialsFor(input: FollowUpInput, symptom: Symptom): Trial[] {
  const { check, shownBy, cases } = symptom
  const build = input.checks.setup.runner.kinds.includes('build') && check !== 'build'
  const files = inFiles(shownBy)
  const fewest = files && cases ? { testFiles: [], changedFiles: [], cases } : files
  return [
    ...(build ? [byRunning(input, symptom, fewest, false)] : []),
    ...[...new Set([fewest, files, undefined])].map((only) => byRunning(input, symptom, only, build)),
  ]
}

/** For each way in which the change fails, the trials that may show it. */
function failuresOf(input: FollowUpInput): Trial[][] {
  const { checks, verdict } = input
  const unparseable = (faults: Fault[]) => faults.filter(({ kind }) => kind === 'file-unparseable').length
  const bySyntax: Trial = async (step) =>
    unparseable(await syntaxStage(step, checks.setup.masker)) === unparseable(verdict.faults)
  const syntax = unparseable(verdict.faults) > 0 ? [[bySyntax]] : []
  if (syntax.length > 0 && verdict.regressed.length === 0) return syntax
  return [...symptomsOf(input).map((symptom) => trialsFor(input, symptom)), ...syntax]
}

/** null when the change is one hunk, or no run shows its failure again. */
export async function findCulprit(input: FollowUpInput): Promise<Culprit | null> {
  const pieces = piecesOf(stepBetween(input.before.edits, input.after.edits))
  if (pieces.length < 2) return null
  const code = pieces.filter(({ range: { path } }) => languageOf(path) && !isTestFile(path))
  const starts = code.length > 0 && code.length < pieces.length ? [code, pieces] : [pieces]
  let blamed: Piece[] = []
  let [found, runs] = [pieces, 0]
  const withBlamed = (some: Piece[]) =>
    pieces.filter((piece) => blamed.includes(piece) || some.includes(piece))
  const culprit = (some: Piece[], smallest: boolean) => ({
    hunks: some.map(({ range }) => range),
    of: pieces.length,
    smallest,
  })

  /** Blames the fewest further hunks that show one failure. */
  async function narrow(trials: Trial[]) {
    for (const trial of trials) {
      const fails = (some: Piece[]) => {
        if (!input.hasTime()) throw new TimeUp()
        input.onProgress(runs++, null)
        return trial(stepOf(withBlamed(some)))
      }
      if (blamed.length > 0 && (await fails([]))) return
      for (const start of starts) {
        const rest = start.filter((piece) => !blamed.includes(piece))
        if (rest.length === 0 || !(await fails(rest))) continue
        found = rest
        for await (const fewer of smallerFailing(rest, fails)) found = fewer
        blamed = withBlamed(found)
        return
      }
    }
  }

  try {
    for (const trials of failuresOf(input)) await narrow(trials)
  } catch (error) {
    if (!(error instanceof TimeUp)) throw error
    return culprit(blamed.length > 0 ? blamed : found, false)
  }
  return blamed.length > 0 ? culprit(blamed, true) : null
}

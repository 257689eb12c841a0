import { linesIn } from '../../core/edits/byte-lines.ts'
// The fewest hunks of a failing change that, put on the old code, fail in the same way.
import { stepBetween, withStep } from '../../core/edits/edit-stack.ts'
import { keepHunks } from '../../core/edits/hunks.ts'
import { foldRenames, hunksOf, isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { Culprit, LineRange } from '../../core/evidence.ts'
import type { FileEdit } from '../../core/revision.ts'
import { languageOf } from '../../languages/tokens.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { inFiles } from '../cached-check-runner.ts'
import type { FollowUpInput } from '../proved.ts'
import { NotInstalled } from '../stages/dependencies.ts'
import { smallerFailing } from './minimise.ts'
import { type Symptom, symptomOf } from './symptom.ts'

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

interface Way {
  build: boolean
  whole: boolean
}

async function shows(
  { checks, before, signal, hasTime }: FollowUpInput,
  symptom: Symptom,
  pieces: Piece[],
  way: Way,
) {
  const { runner, workspace } = checks.setup
  const { check, shownBy, timeLimitMs } = symptom
  if (!hasTime()) throw new TimeUp()
  try {
    await checks.load(withStep(before.edits, stepOf(pieces)))
  } catch (error) {
    if (error instanceof NotInstalled) return false
    throw error
  }
  if (way.build) await runner.run('build', workspace, { signal })
  const only = way.whole ? undefined : inFiles(shownBy)
  const limit = timeLimitMs ?? checks.setup.times.limitsOf(check).totalMs
  const run = await runner.run(check, workspace, { signal, timeLimitMs: limit, ...(only && { only }) })
  if (signal.aborted) throw new TimeUp()
  return symptom.isIn(run)
}

/** null when the change is one hunk, or no run would show its failure again. */
export async function findCulprit(input: FollowUpInput): Promise<Culprit | null> {
  const pieces = piecesOf(stepBetween(input.before.edits, input.after.edits))
  const symptom = symptomOf(input)
  if (pieces.length < 2 || !symptom) return null
  const build = input.checks.setup.runner.kinds.includes('build') && symptom.check !== 'build'
  const code = pieces.filter(({ range: { path } }) => languageOf(path) && !isTestFile(path))
  const asProved = { build, whole: true }
  const ways = [{ build: false, whole: false }, ...(build ? [{ build, whole: false }] : [])]
  let runs = 0
  const fails = (some: Piece[], way: Way) => {
    input.onProgress(runs++, null)
    return shows(input, symptom, some, way)
  }

  /** The likeliest hunks and the cheapest run that show it. The proof has shown that all of them do. */
  async function start(): Promise<[Piece[], Way]> {
    if (!build && !inFiles(symptom!.shownBy) && code.length === pieces.length) return [pieces, asProved]
    for (const way of ways)
      for (const some of code.length > 0 && code.length < pieces.length ? [code, pieces] : [pieces])
        if (await fails(some, way)) return [some, way]
    return [pieces, asProved]
  }

  let found = pieces
  const culprit = (smallest: boolean) => ({
    hunks: found.map(({ range }) => range),
    of: pieces.length,
    smallest,
  })
  try {
    const [some, way] = await start()
    found = some
    for await (const fewer of smallerFailing(some, (part) => fails(part, way))) found = fewer
    return culprit(true)
  } catch (error) {
    if (!(error instanceof TimeUp)) throw error
    return culprit(false)
  }
}

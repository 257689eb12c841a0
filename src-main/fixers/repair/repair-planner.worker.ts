// Parsing and ranking, in a process of its own. It remembers the source and the test run that it was last given.
import { fuelPoints } from '../../languages/javascript/fuel-points.ts'
import { PROBES_PER_FILE, type ProgramFile, programFile } from './code/program.ts'
import { keyName, parse, propertyName } from './code/syntax.ts'
import { type Edit, edited, type Sources } from './edit.ts'
import { compareBehaviour } from './ranking/behaviour.ts'
import { candidatesAt } from './ranking/candidates.ts'
import { controlsFor, isForegone } from './ranking/controls.ts'
import { naturalnessModel } from './ranking/naturalness.ts'
import { kindsByProbe, rankSites, suspectsAmong } from './ranking/spectrum.ts'
import { idiomsOf } from './templates/idioms.ts'
import type { ObservedTest, PreparedSource } from './testers/tester.ts'

let files = new Map<string, ProgramFile>()
let tests: readonly ObservedTest[] = []
let namesInTests: ReadonlySet<string> = new Set()

function editedFile(edit: Edit): ProgramFile | null {
  const file = files.get(edit.path)
  return file ? programFile(edit.path, edited(file.syntax.text, edit), file.firstId) : null
}

/** Takes in the property names that the failing tests, and their helpers, write. */
export function learnNames(testFiles: Sources) {
  const nodes = [...testFiles].flatMap(([path, text]) => parse(path, text)?.nodes ?? [])
  namesInTests = new Set(nodes.flatMap((node) => propertyName(node) ?? keyName(node) ?? []))
}

/** Files that don't parse are left out. */
export function prepare(sources: Sources): PreparedSource[] {
  const parsed = [...sources].map(([path, text], index) => {
    const known = files.get(path)
    return known?.syntax.text === text ? known : programFile(path, text, index * PROBES_PER_FILE)
  })
  files = new Map(parsed.filter((file) => file !== null).map((file) => [file.syntax.path, file]))
  return [...files.values()].map(({ syntax, probed }) => ({
    path: syntax.path,
    text: syntax.text,
    probed,
    fuelPoints: fuelPoints(syntax),
  }))
}

/** Takes in a run of the prepared source. */
export function learnRun(observed: readonly ObservedTest[]) {
  tests = observed
}

export function suspects(limit: number) {
  const failing = tests.filter((test) => !test.passed)
  return suspectsAmong(rankSites([...files.values()], tests, failing), limit)
}

export function candidatesFor(testId: string) {
  const focus = tests.filter((test) => test.id === testId)
  const syntaxes = [...files.values()].map((file) => file.syntax)
  return candidatesAt(rankSites([...files.values()], tests, focus), {
    idioms: idiomsOf(syntaxes, namesInTests),
    naturalness: naturalnessModel(syntaxes),
    kinds: kindsByProbe(tests),
    message: focus[0]?.message ?? '',
  })
}

export { withSightings } from './testers/sightings.ts'

/** null when the edit breaks the syntax. */
export const probedWith = (edit: Edit) => editedFile(edit)?.probed ?? null

export function controlsOf(edit: Edit) {
  const file = files.get(edit.path)!
  return { controls: controlsFor(file, edit), foregone: isForegone(file, edit) }
}

export function behaviourWith(edit: Edit, observed: readonly ObservedTest[]) {
  const [before, after] = [files.get(edit.path), editedFile(edit)]
  return before && after
    ? compareBehaviour({ file: before, tests }, { file: after, tests: observed }, edit)
    : null
}

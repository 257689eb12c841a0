// Parsing and ranking, off the main thread. It remembers the source and the test run that it was last given.
import { parentPort } from 'node:worker_threads'
import { messageOf } from '../../core/refusal.ts'
import { fuelPoints } from './code/probes.ts'
import { PROBES_PER_FILE, type ProgramFile, programFile } from './code/program.ts'
import { keyName, parse, propertyName } from './code/syntax.ts'
import { type Edit, edited, type Sources } from './edit.ts'
import { compareBehaviour } from './ranking/behaviour.ts'
import { candidatesAt } from './ranking/candidates.ts'
import { naturalnessModel } from './ranking/naturalness.ts'
import { kindsByProbe, rankSites, suspectsAmong } from './ranking/spectrum.ts'
import { idiomsOf } from './templates/idioms.ts'
import { withSightings } from './testers/sightings.ts'
import type { ObservedTest, PreparedSource } from './testers/tester.ts'

let files = new Map<string, ProgramFile>()
let tests: readonly ObservedTest[] = []
let namesInTests: ReadonlySet<string> = new Set()

function editedFile(edit: Edit): ProgramFile | null {
  const file = files.get(edit.path)
  return file ? programFile(edit.path, edited(file.syntax.text, edit), file.firstId) : null
}

const operations = {
  /** Takes in the property names that the failing tests, and their helpers, write. */
  learnNames(testFiles: Sources) {
    const nodes = [...testFiles].flatMap(([path, text]) => parse(path, text)?.nodes ?? [])
    namesInTests = new Set(nodes.flatMap((node) => propertyName(node) ?? keyName(node) ?? []))
  },

  /** Files that don't parse are left out. */
  prepare(sources: Sources): PreparedSource[] {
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
  },

  /** Takes in a run of the prepared source. */
  learnRun(observed: readonly ObservedTest[]) {
    tests = observed
  },

  suspects(limit: number) {
    const failing = tests.filter((test) => !test.passed)
    return suspectsAmong(rankSites([...files.values()], tests, failing), limit)
  },

  candidatesFor(testId: string) {
    const focus = tests.filter((test) => test.id === testId)
    const syntaxes = [...files.values()].map((file) => file.syntax)
    return candidatesAt(rankSites([...files.values()], tests, focus), {
      idioms: idiomsOf(syntaxes, namesInTests),
      naturalness: naturalnessModel(syntaxes),
      kinds: kindsByProbe(tests),
      message: focus[0]?.message ?? '',
    })
  },

  withSightings,

  /** null when the edit breaks the syntax. */
  probedWith: (edit: Edit) => editedFile(edit)?.probed ?? null,

  behaviourWith(edit: Edit, observed: readonly ObservedTest[]) {
    const [before, after] = [files.get(edit.path), editedFile(edit)]
    return before && after
      ? compareBehaviour({ file: before, tests }, { file: after, tests: observed }, edit)
      : null
  },
}

export type Operations = typeof operations

parentPort?.on('message', ({ id, name, args }: { id: number; name: keyof Operations; args: never[] }) => {
  try {
    parentPort?.postMessage({ id, result: (operations[name] as (...given: never[]) => unknown)(...args) })
  } catch (error) {
    parentPort?.postMessage({ id, problem: messageOf(error) })
  }
})

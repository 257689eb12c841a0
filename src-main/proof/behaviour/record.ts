// Runs the tests that reach the change, to learn its inputs.
import { testCheckOf } from '../../core/check.ts'
import { isFactory, type Probes } from '../../languages/declarations/declaration.ts'
import { isNamedAsTest, isTestFile } from '../../runners/test-files.ts'
import { filesOf } from '../cached-check-runner.ts'
import { type Declared, languageOf } from './changed-declarations.ts'
import type { BehaviourInput } from './input.ts'
import { idOf, type Plan } from './plan.ts'
import type { ProbedRuns, Side } from './probed-runs.ts'
import { readRecords, type Recorded } from './recorded.ts'

export function idsOf(functions: [id: string, declared: Declared][]): Side['ids'] {
  const ids = new Map<string, Probes['ids']>()
  for (const [id, { path, name }] of functions) ids.set(path, { ...ids.get(path), [name]: id })
  return ids
}

/** The test files that may call the changed code. The runner is known to run the first. */
export async function testFilesFor(
  plan: Plan,
  { checks, results, coverage }: BehaviourInput,
): Promise<string[]> {
  const { runner, workspace } = checks.setup
  const reported = filesOf(testCheckOf(results)?.tests ?? [])
  const isRunnable = (path: string) =>
    languageOf(path) === plan.language &&
    isTestFile(path) &&
    !/-d\.\w+$/.test(path) &&
    (reported.includes(path) || reported.length === 0 || isNamedAsTest(path))
  const running = plan.subjects.map(({ declared }) => {
    const lines = declared.callable ? plan.changes.changed.get(declared)! : []
    return lines.flatMap((line) => {
      const { tests = [], files = [] } = coverage?.testsOn(declared.path, line) ?? {}
      return [...filesOf(tests), ...files].filter(isRunnable)
    })
  })
  const unknown = plan.subjects
    .filter((_, at) => running[at]!.length === 0)
    .map(({ declared }) => declared.path)
  const reaching =
    unknown.length > 0 ? [...(await runner.testsReaching(workspace, [...new Set(unknown)])).values()] : []
  const others = reaching.flatMap((files) => (files.some(isRunnable) ? files : reported)).filter(isRunnable)
  const files = [...new Set([...running.flat(), ...others])].sort()
  return [
    ...files.filter((file) => reported.includes(file)),
    ...files.filter((file) => !reported.includes(file)),
  ]
}

export async function record(
  plan: Plan,
  runs: ProbedRuns,
  testFiles: string[],
  input: BehaviourInput,
): Promise<Recorded> {
  const { subjects, files } = plan
  const near = subjects.flatMap(({ own, siblings }) =>
    typeof own === 'string' ? siblings : [own, ...siblings],
  )
  // Those that are false are noted only for calls that reach a change.
  const watched = Object.fromEntries([
    ...subjects.flatMap(({ callers }) => callers.map(({ id }) => [id, false] as const)),
    ...near.map(({ id }) => [id, true] as const),
  ])
  // Any method may be a part of how an argument came to be.
  const probed = [...files.values()]
    .flatMap(({ declarations }) => declarations)
    .filter(
      (each) =>
        each.callable && (idOf(each) in watched || each.callable.role !== 'function' || isFactory(each)),
    )
  const side = {
    edits: input.top,
    files: [...files.values()],
    ids: idsOf(probed.map((each) => [idOf(each), each])),
    marks: subjects.flatMap(({ marks }) => marks),
  }
  const once = async () =>
    readRecords(await runs.record(side, watched, testFiles, (input.deadline - performance.now()) / 3))
  const recorded = await once()
  if (recorded.loaded.size > 0 || !input.checks.setup.runner.kinds.includes('build')) return recorded
  runs.needsBuild = true
  return once()
}

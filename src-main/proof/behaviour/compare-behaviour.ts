// Finds inputs on which the old and the new code differ. docs/behaviour.md says how.
import { type CheckResult, testCheckOf } from '../../core/check.ts'
import { stepBetween, withStep } from '../../core/edits/edit-stack.ts'
import type { FileEdit } from '../../core/revision.ts'
import type { Probes } from '../../languages/declarations/declaration.ts'
import { isNamedAsTest, isTestFile } from '../../runners/test-files.ts'
import { type CachedCheckRunner, filesOf } from '../cached-check-runner.ts'
import { textIn } from '../cases/split-step.ts'
import type { LineCoverage } from '../coverage/line-coverage.ts'
import { casesFor } from './cases.ts'
import { changedDeclarations, type Declared, languageOf, leftOut } from './changed-declarations.ts'
import { Comparison } from './comparison.ts'
import { driverIn } from './driver.ts'
import { idOf, Plan } from './plan.ts'
import { ProbedRuns, type Side } from './probed-runs.ts'
import { chooseCalls, readRecords, type Recorded } from './recorded.ts'
import { type Findings, findingsOf, TIME_RAN_OUT } from './report.ts'
import { isCompound, keyOf, partsOf } from './value.ts'

type Edits = readonly FileEdit[]

export interface BehaviourInput {
  checks: CachedCheckRunner
  /** The stacks of edits that give the old and the new code. */
  under: Edits
  top: Edits
  /** The results of a whole run of either, which say what files hold tests. */
  results: readonly CheckResult[]
  /** The new code's, if it was measured. It spares running tests that reach nothing. */
  coverage?: LineCoverage | undefined
  /** Aborted when the time is up. What was confirmed by then is the result. */
  signal: AbortSignal
  /** When that will be, by `performance.now()`. */
  deadline: number
  /** Multiplies the number of inputs. */
  depth?: number | undefined
  /** false: differences are counted, and shown as they were found. */
  shrinks?: boolean | undefined
}

const nothing = (): Findings => ({
  inputs: 0,
  differences: [],
  compared: [],
  notCompared: [],
  unfinished: false,
})

function idsOf(functions: [id: string, declared: Declared][]): Side['ids'] {
  const ids = new Map<string, Probes['ids']>()
  for (const [id, { path, name }] of functions) ids.set(path, { ...ids.get(path), [name]: id })
  return ids
}

/** The test files that may call the changed code, and all the runner's files of that language. */
async function testFilesFor(plan: Plan, { checks, results, coverage }: BehaviourInput): Promise<string[]> {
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

async function record(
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
    .filter((each) => each.callable && (idOf(each) in watched || each.callable.role !== 'function'))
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

/** Only the language's own errors lack words that are written in the code. */
function writtenIn({ files, changes }: Plan) {
  const declarations = [...files.values(), ...changes.files.old].flatMap((file) => file.declarations)
  const phrases = new Set(declarations.flatMap(({ literals }) => literals.map(({ text }) => text.trim())))
  const telling = [...phrases].filter((phrase) => /\w \w/.test(phrase) && phrase.length >= 10)
  return (message: string) =>
    (message !== '' && phrases.has(message)) || telling.some((phrase) => message.includes(phrase))
}

async function compare(plan: Plan, runs: ProbedRuns, input: BehaviourInput): Promise<Findings> {
  const { checks, under, top, signal, deadline, depth = 1, shrinks = true } = input
  const { workspace, masker } = checks.setup
  const { language, subjects, changes } = plan
  const testFiles = await testFilesFor(plan, input)
  const [path] = testFiles
  if (!path)
    return {
      ...nothing(),
      notCompared: subjects.map(({ declared }) => leftOut(declared, 'no test loads its file')),
    }
  const testFile = {
    path,
    text: textIn(await workspace.read(path)),
    framework: testCheckOf(input.results)?.framework ?? '',
  }
  const recorded = await record(plan, runs, testFiles, input)
  const choices = chooseCalls(plan, recorded)

  await checks.load(top)
  const parts = choices.flatMap(({ calls }) => calls.flatMap((call) => partsOf(call.input)))
  const classes = new Set(
    parts.flatMap((part) => (isCompound(part) && /^(instance|error)$/.test(part.kind) ? part.type! : [])),
  )
  const names = [...classes].filter((name) => /^\w+$/.test(name))
  // Python finds a class by its module. In JavaScript, its file must hand it over.
  if (language === 'javascript' && names.length > 0)
    await plan.include(`\\b(class|function) (${names.join('|')})\\b`)
  const isChanged = (file: { path: string }) => changes.files.now.some((each) => each.path === file.path)
  const sides: Record<'old' | 'now', Side> = {
    old: {
      edits: withStep(
        under,
        stepBetween(under, top).filter((edit) => isTestFile(edit.path)),
      ),
      files: [
        ...changes.files.old.filter((file) => languageOf(file.path) === language),
        ...plan.files.values().filter((file) => !isChanged(file)),
      ],
      ids: idsOf(choices.map(({ target }) => [target.id, target.old])),
      marks: [],
    },
    now: {
      edits: top,
      files: [...plan.files.values()],
      ids: idsOf(choices.map(({ target }) => [target.id, target.now])),
      marks: subjects.flatMap(({ marks }) => marks),
    },
  }
  const loadedOn = ({ files }: Side) =>
    new Map(
      [...recorded.loaded]
        .filter(([loaded]) => files.some((file) => file.path === loaded))
        .sort(([a], [b]) => a.localeCompare(b)),
    )
  const isWritten = writtenIn(plan)
  const comparison = new Comparison({
    replay: (side, job) =>
      runs.replay(sides[side], { ...job, driver: driverIn(testFile, loadedOn(sides[side])) }),
    leftMs: () => deadline - performance.now(),
    isWritten,
  })
  const tested = new Set(
    choices.flatMap(({ target, calls }) => calls.map((call) => target.id + keyOf(call.input))),
  )
  const cases = (await casesFor(choices, language, masker, depth)).filter(
    (each) => each.isTested || !tested.has(each.id + keyOf(each.input)),
  )
  await comparison.run(cases, tested, { shrinks }).catch((error: unknown) => {
    if (!signal.aborted) throw error
  })
  const found = await findingsOf(subjects, recorded, choices, comparison, { language, masker, isWritten })
  const isLate = found.notCompared.some(({ reason }) => reason === TIME_RAN_OUT)
  return { ...found, unfinished: recorded.isPartial || isLate || comparison.results.length < cases.length }
}

/** It leaves the workspace with the new code. Differences that no test makes come first. */
export async function compareBehaviour(input: BehaviourInput): Promise<Findings> {
  const { checks, under, top, signal } = input
  const { workspace, runner } = checks.setup
  await checks.load(top)
  const changes = await changedDeclarations(stepBetween(under, top), workspace, checks.setup.signal)
  const found = Map.groupBy(changes.changed.keys(), ({ path }) => languageOf(path)!)
  const parts: Findings[] = []
  for (const [language, changed] of found) {
    const none = (reason: string) => ({
      ...nothing(),
      notCompared: changed.map((each) => leftOut(each, reason)),
    })
    if (!runner.canSeal) {
      parts.push(none('made-up inputs run only in a sandbox, and there is none'))
      continue
    }
    await using runs = new ProbedRuns(checks, signal)
    const leftMs = input.deadline - performance.now()
    const deadline = performance.now() + leftMs / (found.size - parts.length)
    try {
      parts.push(
        await compare(await new Plan(language, changes, workspace, signal).make(), runs, {
          ...input,
          deadline,
        }),
      )
    } catch (error) {
      if (!signal.aborted) throw error
      parts.push({ ...none(TIME_RAN_OUT), unfinished: true })
    } finally {
      await checks.load(top)
      // What was built holds probes, or the old code.
      if (runs.needsBuild) await runner.run('build', workspace, { signal: checks.setup.signal })
    }
  }
  return {
    inputs: parts.reduce((sum, { inputs }) => sum + inputs, 0),
    differences: parts
      .flatMap(({ differences }) => differences)
      .sort((a, b) => Number(a.tested) - Number(b.tested)),
    compared: parts.flatMap(({ compared }) => compared),
    notCompared: [...parts.flatMap(({ notCompared }) => notCompared), ...changes.notCompared],
    unfinished: parts.some(({ unfinished }) => unfinished),
  }
}

// Finds inputs on which the old and the new code differ. docs/behaviour.md says how.
import { testCheckOf } from '../../core/check.ts'
import { stepBetween, withStep } from '../../core/edits/edit-stack.ts'
import { messageOf } from '../../core/refusal.ts'
import { isTestFile } from '../../runners/test-files.ts'
import { textIn } from '../cases/split-step.ts'
import { casesFor } from './cases.ts'
import { changedDeclarations, languageOf, leftOut } from './changed-declarations.ts'
import { Comparison } from './comparison.ts'
import { driverIn } from './driver.ts'
import type { BehaviourInput } from './input.ts'
import { Plan } from './plan.ts'
import { ProbedRuns, type Side } from './probed-runs.ts'
import { idsOf, record, testFilesFor } from './record.ts'
import { chooseCalls } from './recorded.ts'
import { type Findings, findingsOf, TIME_RAN_OUT } from './report.ts'
import { isCompound, keyOf, partsOf } from './value.ts'

const nothing = (): Findings => ({
  inputs: 0,
  differences: [],
  compared: [],
  notCompared: [],
  unfinished: false,
})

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
    script: checks.setup.runner.test?.script ?? '',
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
  const { workspace, runner, masker } = checks.setup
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
      // The mutants' results are stored with these, and must not be lost to it.
      const reason = signal.aborted
        ? TIME_RAN_OUT
        : `the comparison failed: ${await masker.mask(messageOf(error))}`
      parts.push({ ...none(reason), unfinished: signal.aborted })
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

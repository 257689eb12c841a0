// The eval gate. docs/eval.md says what it measures.
import { readFile, writeFile } from 'node:fs/promises'
import { positiveNumber } from '../../src-main/clients/cli/options.ts'
import { messageOf } from '../../src-main/core/refusal.ts'
import { testConnection } from '../../src-main/fixers/agent/endpoint.ts'
import { appFile } from '../../src-main/platform/app-files.ts'
import type { Case } from '../../test/cases/cases.ts'
import { endpointOf, type Setting } from './countersign.ts'
import { measureCase, measurePlan, type PlanTask } from './measure.ts'
import { type CaseOptions, chosenCases, modelOnCases } from './options.ts'
import { regressions, type Results, table } from './score.ts'

interface Options extends Setting, CaseOptions {
  minutes: number
  save?: boolean
  storedPlain?: boolean
}

const program = modelOnCases('npm run eval --')
  .option('--minutes <n>', 'start no case that would not end in this time', positiveNumber, 30)
  .option('--seconds <n>', "the agent's time for one case or plan", positiveNumber, 120)
  .option(
    '--stored-plain',
    "take the plain prompt's results from the stored baseline, and run only its cases",
  )
  .option('--save', "store the results as this model's baseline")
const options = program.parse().opts<Options>()

/** The planning tasks come last, and take the rest. */
const SHARE_FOR_CASES = 0.95
const baselineFile = appFile('test/eval/baseline.json')
const readJson = async <T>(path: string) => JSON.parse(await readFile(path, 'utf8')) as T

/** One case of each package in turn, so that a run that is cut short still covers them all. */
function interleaved(cases: Case[]): Case[] {
  const place = (spec: Case) => cases.filter((other) => other.package === spec.package).indexOf(spec)
  return cases.toSorted((a, b) => place(a) - place(b))
}

async function measure(stored: Results | undefined): Promise<Results> {
  const deadline = Date.now() + options.minutes * 60_000 * SHARE_FOR_CASES
  const results: Results = { cases: [], plans: [] }
  const chosen = await chosenCases(options)
  const started = Date.now()
  for (const spec of interleaved(chosen)) {
    const plain = options.storedPlain ? stored?.cases.find(({ id }) => id === spec.id)?.plain : undefined
    if (options.storedPlain && !plain) continue
    const usualMs = (Date.now() - started) / (results.cases.length || 1)
    if (Date.now() + usualMs > deadline) break
    results.cases.push(await measureCase(spec, options, plain))
    console.error(JSON.stringify(results.cases.at(-1)))
  }
  for (const task of await readJson<PlanTask[]>(appFile('test/eval/plan-tasks.json'))) {
    results.plans.push(await measurePlan(task, options))
    console.error(JSON.stringify(results.plans.at(-1)))
  }
  return results
}

try {
  console.error((await testConnection(endpointOf(options))).message)
  const baselines = await readJson<Record<string, Results>>(baselineFile)
  const key = `${options.model} on ${options.cases}`
  const results = await measure(baselines[key])
  const problems = regressions(results, baselines[key])
  console.log(`${key}\n\n${table(results, baselines[key])}\n`)
  if (options.save)
    await writeFile(baselineFile, `${JSON.stringify({ ...baselines, [key]: results }, null, 2)}\n`)
  else if (!baselines[key]) console.log('This model has no stored baseline yet. --save stores one.')
  console.log(problems.join('\n') || 'No regression.')
  process.exitCode = problems.length > 0 ? 1 : 0
} catch (error) {
  program.error(messageOf(error))
}

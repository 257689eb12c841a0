// npm run bench:regressions -- CLONE[=TEST_COMMAND]... [--cases 10] [--seed 1] [--time-limit SECONDS] [--out DIR]    See docs/regressions.md.
import { realpathSync } from 'node:fs'
import { availableParallelism, loadavg, tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { openService } from '../../src-main/host/service.ts'
import { runBare, usualTestCommand } from '../bench-replay/bare.ts'
import { checkOut, ensureCopy, git } from '../bench-replay/copy.ts'
import { openJournal } from '../bench-replay/journal.ts'
import { stop } from '../setup/run.js'
import { type Case, makeCase } from './cases.ts'
import { oldBugsBefore, shuffled, slipsAt } from './faults.ts'
import { measure, type Measurement } from './measure.ts'

const DEEPEST = 30
const targets = { traced: 0.9, fixed: 0.8 }

const { positionals: clones, values } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: 'string', default: '10' },
    seed: { type: 'string', default: '1' },
    'time-limit': { type: 'string' },
    out: { type: 'string', default: join(tmpdir(), 'countersign-regressions') },
  },
})
const wanted = Number(values.cases)
if (clones.length === 0 || !(Number.isInteger(wanted) && wanted > 0))
  stop('Name one or more clones with their dependencies installed, and a whole number of --cases for each.')
process.env.COUNTERSIGN_MUTANT_SECONDS = '0'
const service = await openService({ home: resolve(values.out, 'home') })

function row({ depth, kind, edited, traced, fixed, runs, seconds, what }: Measurement): string {
  const result = `${traced ? 'traced' : 'MISSED'} ${fixed ? 'fixed' : 'UNFIXED'}`
  return `  depth ${String(depth).padStart(2)}  ${result}  ${runs} runs, ${seconds.toFixed(0)} s  ${kind}${edited ? ', edited later' : ''}: ${what}`
}

function summary(results: Measurement[]): string {
  const total = (key: 'traced' | 'fixed' | 'original' | 'reverts') =>
    results.filter((each) => each[key]).length
  const runs = results.map((each) => each.runs).sort((a, b) => a - b)
  return `${results.length} cases: ${total('traced')} traced, ${total('fixed')} fixed, ${total('original')} to the original code; git revert applies in ${total('reverts')}; median ${runs[runs.length >> 1]} runs, most ${runs.at(-1)}`
}

async function openClone(argument: string) {
  const [folderName = '', given] = argument.split(/=(.*)/s)
  const clone = realpathSync(folderName)
  const head = git(clone, ['rev-parse', 'HEAD'])
  const folder = resolve(values.out, `${basename(clone)}-${head.slice(0, 7)}`)
  const copy = join(folder, 'copy')
  ensureCopy(clone, copy, [])
  checkOut(copy, head)
  const command = given ?? usualTestCommand(copy) ?? stop(`Give its test command, as ${clone}=COMMAND.`)
  const healthy = await runBare(command, copy)
  if (!healthy.passed) stop(`"${command}" fails in ${clone} as it is:\n${healthy.output}`)
  const timeLimitSeconds = Number(values['time-limit']) || undefined
  const bench = {
    copy,
    head,
    command,
    timeLimitSeconds,
    seed: values.seed,
    oldBugs: oldBugsBefore(copy, head),
    slips: slipsAt(copy, head),
    limitMs: 5000 * healthy.seconds + 20_000,
  }
  const deepest = Math.min(DEEPEST, Number(git(copy, ['rev-list', '--first-parent', '--count', head])) - 1)
  const cases = openJournal<Case>(join(folder, `cases-${values.seed}-${wanted}.jsonl`))
  const results = openJournal<Measurement>(join(folder, `results-${values.seed}-${wanted}.jsonl`))
  async function take(number: number): Promise<Measurement> {
    const isIt = (each: Case) => each.number === number
    const depth = 1 + Math.round(((deepest - 1) * number) / Math.max(1, wanted - 1))
    const used = cases.records.map(({ what }) => what)
    const spec = cases.records.find(isIt) ?? cases.add(await makeCase(bench, number, depth, used))
    return results.records.find(isIt) ?? results.add(await measure(bench, spec, service))
  }
  return { name: basename(folder), take, results: results.records }
}

const opened = []
for (const clone of clones) opened.push(await openClone(clone))
// The clones take turns and the depths are mixed, so a run that is stopped early is still a fair sample.
for (const number of shuffled([...Array(wanted).keys()], values.seed))
  for (const { name, take } of opened) console.log(name.padEnd(20) + row(await take(number)))
for (const { name, results } of opened) console.log(`${name}: ${summary([...results])}`)
const all = opened.flatMap(({ results }) => results)
await service.close()
const met = (['traced', 'fixed'] as const).every(
  (key) => all.filter((each) => each[key]).length >= targets[key] * all.length,
)
console.log(
  `${summary(all)}\n${availableParallelism()} cores, load ${loadavg()[2]?.toFixed(1)}${met ? '' : '; TARGET MISSED'}`,
)
if (!met) process.exitCode = 1

// npm run bench:behaviour -- faults|commits|rewrites CLONE... [--count N]    See docs/behaviour.md.
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { behaviourSentence, describeDifference, describeNotCompared } from '../../src-main/core/behaviour.ts'
import type { CheckResult } from '../../src-main/core/check.ts'
import type { Behaviour } from '../../src-main/core/evidence.ts'
import { checkOut, ensureCopy, listCommits } from '../bench-replay/copy.ts'
import { openJournal } from '../bench-replay/journal.ts'
import { type Bench, openBench, type Trial } from './bench.ts'
import { changesSource, editsTo, faultsIn, rewritesIn } from './trials.ts'

interface Row {
  repository: string
  name: string
  /** null for a commit that changes no JavaScript, TypeScript or Python but tests. */
  behaviour: Behaviour | null
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: 'string', default: '20' },
    only: { type: 'string', multiple: true, default: [] },
    test: { type: 'string' },
    run: { type: 'string', default: 'default' },
    out: { type: 'string', default: join(tmpdir(), 'countersign-behaviour') },
  },
})
const [kind = '', ...clones] = positionals
const count = Number(values.count)
if (!['faults', 'commits', 'rewrites'].includes(kind) || !Number.isInteger(count)) {
  console.error(
    'npm run bench:behaviour -- faults|commits|rewrites [CLONE...] [--count N] [--only SHA] [--test COMMAND] [--run NAME] [--out FOLDER]',
  )
  process.exit(2)
}

const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '', path)
const out = fromUser(values.out)
const rows = openJournal<Row>(join(out, `${kind}-${values.run}.jsonl`))
const caught = openJournal<Omit<Row, 'behaviour'> & { isCaught: boolean }>(join(out, 'caught.jsonl'))
const baselines = openJournal<{ repository: string; result: CheckResult }>(join(out, 'baselines.jsonl'))
const named = (repository: string, name: string) => (row: Omit<Row, 'behaviour'>) =>
  row.repository === repository && row.name === name

async function open(folder: string): Promise<Bench> {
  const repository = basename(folder)
  const earlier = baselines.records.find((each) => each.repository === repository)?.result
  const bench = await openBench(folder, join(out, 'home'), values.test, earlier)
  const tests = [...Map.groupBy(bench.baseline.tests, ({ file }) => file).values()].map(([first]) => first!)
  if (!earlier) baselines.add({ repository, result: { ...bench.baseline, tests } })
  return bench
}

async function measure(
  repository: string,
  name: string,
  compare: () => Promise<Behaviour | null>,
): Promise<void> {
  if (rows.records.some(named(repository, name))) return
  const { behaviour } = rows.add({ repository, name, behaviour: await compare() })
  const lines = [
    behaviourSentence({ behaviour }) ?? 'It changes no code.',
    ...(behaviour?.differences.map(describeDifference) ?? []),
    ...(behaviour?.notCompared.map(describeNotCompared) ?? []),
  ]
  console.log([`${repository} ${name}`, ...lines].join('\n  '))
}

async function faults(folder: string, repository: string): Promise<void> {
  await using bench = await open(folder)
  const { outcome, output, durationMs } = bench.baseline
  if (outcome !== 'passed') throw new Error(`The tests of ${repository} fail.\n${output}`)
  const catches = async ({ top }: Trial) =>
    (await bench.runTests(top, 2 * durationMs + 3000)).outcome !== 'passed'
  let survivors = 0
  for (const trial of faultsIn(folder)) {
    const { name } = trial
    const known = caught.records.find(named(repository, name))
    if ((known ?? caught.add({ repository, name, isCaught: await catches(trial) })).isCaught) continue
    await measure(repository, name, () => bench.compare(trial))
    if (++survivors === count) return
  }
}

async function commits(folder: string, repository: string): Promise<void> {
  const copy = join(out, 'copies', repository)
  const list = listCommits(folder, count, values.only)
  for (const commit of list.toReversed()) {
    const name = `${commit.sha.slice(0, 8)} ${commit.subject}`
    await measure(repository, name, async () => {
      if (!changesSource(folder, commit)) return null
      ensureCopy(folder, copy, list)
      checkOut(copy, commit.sha)
      await using bench = await open(copy)
      return await bench.compare({ name, under: editsTo(copy, commit.parent), top: [] })
    })
  }
}

async function rewrites(folder: string, repository: string): Promise<void> {
  await using bench = await open(folder)
  for (const trial of await rewritesIn(folder))
    await measure(repository, trial.name, () => bench.compare(trial))
}

for (const folder of clones.map(fromUser))
  await { faults, commits, rewrites }[kind]!(folder, basename(folder))

for (const [repository, own] of [
  ...Map.groupBy(rows.records, (row) => row.repository),
  ['All', rows.records] as const,
]) {
  const having = (test: (behaviour: Behaviour) => unknown) =>
    own.filter(({ behaviour }) => behaviour && test(behaviour)).length
  const figures = [
    `${own.length} ${kind}`,
    `${having(({ inputs, notCompared }) => inputs + notCompared.length)} change code`,
    `${having(({ inputs }) => inputs)} compared`,
    `${having(({ differences }) => differences.length)} with a difference`,
  ]
  console.log(`${repository}: ${figures.join(', ')}`)
}

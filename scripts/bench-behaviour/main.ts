// npm run bench:behaviour -- faults|commits|rewrites CLONE... [--count N]    See docs/behaviour.md.
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { behaviourSentence, describeDifference, describeNotCompared } from '../../src-main/core/behaviour.ts'
import type { Behaviour } from '../../src-main/core/evidence.ts'
import { openJournal } from '../bench-replay/journal.ts'
import { type Bench, openBench, type Trial } from './bench.ts'
import { commitsIn, faultsIn, rewritesIn } from './trials.ts'

interface Row {
  repository: string
  name: string
  /** null for a fault that the tests catch. */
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
const finders: Record<string, (root: string) => Trial[] | Promise<Trial[]>> = {
  faults: faultsIn,
  commits: (root) => commitsIn(root, count, values.only),
  rewrites: rewritesIn,
}
if (!Object.hasOwn(finders, kind) || !Number.isInteger(count)) {
  console.error(
    'npm run bench:behaviour -- faults|commits|rewrites [CLONE...] [--count N] [--only SHA] [--test COMMAND] [--run NAME] [--out FOLDER]',
  )
  process.exit(2)
}

const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '', path)
const out = fromUser(values.out)
const rows = openJournal<Row>(join(out, `${kind}-${values.run}.jsonl`))
const caught = openJournal<Row & { isCaught: boolean }>(join(out, 'caught.jsonl'))
const isOf =
  (repository: string, { name }: Trial) =>
  (row: Row) =>
    row.repository === repository && row.name === name

async function isCaught(bench: Bench, repository: string, trial: Trial): Promise<boolean> {
  const known = caught.records.find(isOf(repository, trial))
  if (known) return known.isCaught
  const { outcome } = await bench.runTests(trial.top, 3 * bench.baseline.durationMs + 5000)
  return caught.add({ repository, name: trial.name, behaviour: null, isCaught: outcome !== 'passed' })
    .isCaught
}

function show({ repository, name, behaviour }: Row): void {
  const lines = [
    behaviourSentence({ behaviour }) ?? 'It changes no code.',
    ...behaviour!.differences.map(describeDifference),
    ...behaviour!.notCompared.map(describeNotCompared),
  ]
  console.log([`${repository} ${name}`, ...lines].join('\n  '))
}

for (const clone of clones) {
  const repository = basename(fromUser(clone))
  await using bench = await openBench(fromUser(clone), join(out, 'home'), values.test)
  if (kind === 'faults' && bench.baseline.outcome !== 'passed')
    throw new Error(`The tests of ${repository} fail.\n${bench.baseline.output}`)
  let done = 0
  for (const trial of await finders[kind]!(bench.root)) {
    if (done >= count) break
    if (kind === 'faults' && (await isCaught(bench, repository, trial))) continue
    done++
    if (!rows.records.some(isOf(repository, trial)))
      show(rows.add({ repository, name: trial.name, behaviour: await bench.compare(trial) }))
  }
}

for (const [repository, own] of [
  ...Map.groupBy(rows.records, (row) => row.repository),
  ['All', rows.records] as const,
]) {
  const having = (test: (behaviour: Behaviour) => unknown) =>
    own.filter(({ behaviour }) => test(behaviour!)).length
  const figures = [
    `${own.length} ${kind}`,
    `${having(({ inputs, notCompared }) => inputs + notCompared.length)} change code`,
    `${having(({ inputs }) => inputs)} compared`,
    `${having(({ differences }) => differences.length)} with a difference`,
  ]
  console.log(`${repository}: ${figures.join(', ')}`)
}

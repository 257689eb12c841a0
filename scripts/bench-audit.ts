// The audit log at a million events, each row beside its baseline.
// Usage: node scripts/bench-audit.ts [--events N] [--keep FOLDER]
import { mkdtempSync, rmSync } from 'node:fs'
import { devNull, tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { parseArgs } from 'node:util'
import Sqlite from 'better-sqlite3'
import type { AuditFilter, NewEvent } from '../src-main/core/audit-event.ts'
import { sha256 } from '../src-main/core/bytes.ts'
import { openService } from '../src-main/service/service.ts'
import type { Input, UseCaseName } from '../src-main/service/use-cases.ts'
import { openStore } from '../src-main/store/store.ts'

const SMALL = 10_000
const EVENTS_IN_RUN = 250
const ROUNDS = 101

const { values } = parseArgs({
  options: { events: { type: 'string', default: '1000000' }, keep: { type: 'string' } },
})
const folder = values.keep ?? mkdtempSync(join(tmpdir(), 'countersign-bench-'))

const idOf = (name: string) => sha256(name).slice(0, 12)

/** The rare events are all in the first run, so that a filter for them can't stop early. */
function eventAt(index: number): NewEvent {
  const run = Math.floor(index / EVENTS_IN_RUN)
  const ids = { projectId: `project-${run % 7}`, runId: idOf(`run ${run}`) }
  const path = `src/${['cart', 'billing', 'search', 'account'][index % 4]}/part${index % 211}.ts`
  const changeId = idOf(`change ${Math.floor(index / 50)}`)
  if (index < 20) return { action: 'incident.on', summary: 'Switched incident mode on: a credential leaked' }
  if (index % 50 >= 45) {
    const data = { digest: sha256(changeId), mode: 'warning', score: index % 100, approvalsNeeded: 0 }
    return { ...ids, changeId, action: 'change.decided', summary: `Decided ${changeId}: warning`, data }
  }
  if (index % 3 === 0) {
    const data = { model: 'coder', host: 'localhost', inputTokens: 4000, outputTokens: 300, files: [path] }
    return { ...ids, action: 'model.called', summary: 'Called coder at localhost', data }
  }
  return {
    ...ids,
    action: 'tool.called',
    summary: `Read ${path}`,
    data: { name: 'read_file', path, outcome: 'ok' },
  }
}

async function logOf(events: number) {
  const home = join(folder, String(events))
  const store = await openStore({ home })
  for (let start = await store.headSeq(); start < events; start += EVENTS_IN_RUN) {
    const id = `person${(start / EVENTS_IN_RUN) % 5}`
    const actor = { id, name: id, role: 'developer', demo: false, owner: null } as const
    await store.write({ actor, door: 'cli' }, async ({ record }) => {
      for (let index = start; index < start + EVENTS_IN_RUN; index++) await record(eventAt(index))
    })
  }
  await store.close()
  const service = await openService({ home })
  const caller = { actor: await service.signIn({}, 'cli'), door: 'cli' } as const
  const call = <Name extends UseCaseName>(name: Name, input: Input<Name>) => service.call(name, input, caller)
  const middle = (await call('audit.list', { before: events / 2, limit: 1 })).events[0]?.at
  return { home, service, call, middle }
}

type Log = Awaited<ReturnType<typeof logOf>>

/** `cpu` counts every thread, and holds up better than `wall` on a busy computer. */
type Timing = Record<'wall' | 'cpu', number>

async function timed(work: () => unknown): Promise<Timing> {
  const [start, usage] = [performance.now(), process.cpuUsage()]
  await work()
  const { user, system } = process.cpuUsage(usage)
  return { wall: performance.now() - start, cpu: (user + system) / 1000 }
}

const printRow = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`)

/** Takes turns between the two, and prints their medians. */
async function compare(name: string, rounds: number, work: () => unknown, baseline: () => unknown) {
  const pairs: [Timing, Timing][] = []
  for (let round = 0; round < rounds; round++) pairs.push([await timed(work), await timed(baseline)])
  const median = (side: 0 | 1, clock: keyof Timing) =>
    pairs.map((pair) => pair[side][clock]).sort((a, b) => a - b)[rounds >> 1] ?? NaN
  const cells = (['wall', 'cpu'] as const).map((clock) => {
    const [time, base] = [median(0, clock), median(1, clock)]
    return `${time.toFixed(1)} / ${base.toFixed(1)} ms = ${(time / base).toFixed(2)}×`
  })
  printRow(name, ...cells)
}

function readAndHash({ home }: Log): void {
  const database = new Sqlite(join(home, 'store.db'), { readonly: true })
  for (const row of database.prepare('select * from audit_events order by seq').iterate())
    sha256(JSON.stringify(row))
  database.close()
}

async function printCost(name: string, work: () => Promise<unknown>): Promise<void> {
  const delays = monitorEventLoopDelay({ resolution: 1 })
  let peak = 0
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20)
  delays.enable()
  const { wall } = await timed(work)
  delays.disable()
  clearInterval(sampler)
  printRow(
    name,
    `${(wall / 1000).toFixed(1)} s`,
    `${Math.round(peak / 2 ** 20)} MB`,
    `${Math.round(delays.max / 1e6)} ms`,
  )
}

const list = (filter: AuditFilter) => (log: Log) => log.call('audit.list', filter)

const reads: Record<string, (log: Log) => Promise<unknown>> = {
  'first page': list({}),
  project: list({ projectId: 'project-3' }),
  actor: list({ actor: 'person2' }),
  'a rare action': list({ action: 'incident.on' }),
  'one change': list({ changeId: idOf('change 3') }),
  'one run': list({ runId: idOf('run 1') }),
  'until the middle of the log': (log) => log.call('audit.list', { to: log.middle }),
  'compact view': list({ view: 'compact' }),
  'processing view': list({ view: 'processing' }),
  'project, actor and action': list({ projectId: 'project-3', actor: 'person3', action: 'tool.called' }),
  'search for a common word': list({ search: 'billi' }),
  'search for a rare word': list({ search: 'credential' }),
  'search for two words that never meet': list({ search: 'billing account' }),
  'overview and chain status': (log) =>
    Promise.all([log.call('overview.show', {}), log.call('audit.status', {})]),
}

const [small, large] = [await logOf(SMALL), await logOf(Number(values.events))]
try {
  printRow('Work', 'Time / baseline', 'CPU time / baseline')
  for (const [name, read] of Object.entries(reads))
    await compare(
      name,
      ROUNDS,
      () => read(large),
      () => read(small),
    )
  const verify = async () => {
    const { intact, summary } = await large.call('audit.verify', {})
    if (!intact) throw new Error(summary)
  }
  await compare('verify', 1, verify, () => readAndHash(large))

  console.log()
  printRow('Work', 'Time', 'Peak memory', 'Longest stall')
  await printCost('verify', verify)
  for (const format of ['jsonl', 'csv'] as const)
    await printCost(`export as ${format}`, () => large.call('audit.export', { format, out: devNull }))
} finally {
  await Promise.all([small.service.close(), large.service.close()])
  if (!values.keep) rmSync(folder, { recursive: true })
}

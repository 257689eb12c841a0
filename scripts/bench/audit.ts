import { devNull } from 'node:os'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import type { AuditFilter } from '../../src-main/core/audit/audit-event.ts'
import { sha256 } from '../../src-main/core/bytes.ts'
import { openApp, type Window } from './app.ts'
import { homeWithEvents, idOf } from './audit-log.ts'
import { expectThat, inRounds, longest, median, type Result, type Row, type Stall } from './measure.ts'

const SMALL = 10_000
const LARGE = 1_000_000

/** `middle` is the time of the event halfway through the log. */
const filters = (middle: string | undefined): Record<string, AuditFilter> => ({
  project: { projectId: 'project-3' },
  actor: { actor: 'person2' },
  'a rare action': { action: 'incident.on' },
  'one change': { changeId: idOf('change 3') },
  'one run': { runId: idOf('run 1') },
  'until the middle': { to: middle },
  'compact view': { view: 'compact' },
  'processing view': { view: 'processing' },
  'project, actor and action': { projectId: 'project-3', actor: 'person3', action: 'tool.called' },
  'a common word': { search: 'billi' },
  'a rare word': { search: 'credential' },
})

const filtersOf = async (app: Window, events: number) =>
  filters((await app.call('audit.list', { before: events / 2, limit: 1 })).events[0]?.at)

export const audit: Row = async function* () {
  await using small = await openApp(await homeWithEvents(SMALL))
  await using large = await openApp(await homeWithEvents(LARGE))
  const timeList = async (app: Window, filter?: AuditFilter) =>
    (await app.timed(`await call('audit.list', ${JSON.stringify(filter)})`)).ms

  async function compare(work: string, inLarge?: AuditFilter, inSmall = inLarge): Promise<Result> {
    const pairs = await inRounds(51, async () => ({
      ms: await timeList(large, inLarge),
      base: await timeList(small, inSmall),
    }))
    const baseline = { name: 'the same at 10,000', measured: pairs.map(({ base }) => base) }
    const { stall } = await large.strain()
    return { work, unit: 'ms', measured: pairs.map(({ ms }) => ms), baseline, target: 2, stall }
  }

  yield await compare('first page of 1,000,000 events', {})
  const [inSmall, inLarge] = [await filtersOf(small, SMALL), await filtersOf(large, LARGE)]
  const results: Result[] = []
  for (const name of Object.keys(inLarge)) results.push(await compare(name, inLarge[name], inSmall[name]))
  const ratio = ({ measured, baseline }: Result) => median(measured) / median(baseline?.measured ?? [])
  const worst = results.reduce((a, b) => (ratio(a) > ratio(b) ? a : b))
  const stall = longest(results.flatMap((result) => result.stall ?? []))
  yield { ...worst, work: `the worst of ${results.length} filters: ${worst.work}`, stall }
  yield await compare('search for two common words that never meet', { search: 'billing account' })
}

function readAndHash(home: string): number {
  const start = performance.now()
  const database = new Sqlite(join(home, 'store.db'), { readonly: true })
  for (const row of database.prepare('select * from audit_events order by seq').iterate())
    sha256(JSON.stringify(row))
  database.close()
  return performance.now() - start
}

/** In a new app each time, so that memory that is already held hides nothing. */
async function cost(home: string, body: string) {
  await using app = await openApp(home)
  await app.saveTo(devNull)
  const { ms, value } = await app.timed(body)
  expectThat('success', value, true)
  const { stall, peakBytes } = await app.strain()
  return { ms, stall, megabytes: peakBytes / 2 ** 20 }
}

const verifying = `return (await call('audit.verify', {})).intact`
const exporting = `return (await call('desktop.exportAudit', { format: 'jsonl' })).result.bytes > 0`

export const verify: Row = async function* () {
  const [tenth, large] = [await homeWithEvents(LARGE / 10), await homeWithEvents(LARGE)]
  const memory = async (
    work: string,
    body: string,
    costs: { megabytes: number; stall: Stall }[],
  ): Promise<Result> => ({
    work: `peak memory of the main process to ${work} them`,
    unit: 'MB',
    measured: costs.map(({ megabytes }) => megabytes),
    baseline: { name: 'the same at 100,000', measured: [(await cost(tenth, body)).megabytes] },
    stall: longest(costs.map(({ stall }) => stall)),
  })
  const rounds = await inRounds(3, async () => ({
    bare: readAndHash(large),
    ...(await cost(large, verifying)),
  }))
  yield {
    work: 'verify 1,000,000 events',
    unit: 'ms',
    measured: rounds.map(({ ms }) => ms),
    baseline: { name: 'reading the rows and hashing them', measured: rounds.map(({ bare }) => bare) },
    target: 3,
    stall: longest(rounds.map(({ stall }) => stall)),
  }
  yield await memory('verify', verifying, rounds)
  yield await memory('export', exporting, [await cost(large, exporting)])
}

// npm run bench:repair [-- [--time-limit SECONDS] LIST_OR_CASE...]    See docs/repair.md.
import { availableParallelism, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { type Case, caseLists, type CaseList, loadCases } from '../../test/cases/cases.ts'
import { measure, type Measurement } from './measure.ts'

const targets = { fixed: 0.9, right: 0.8, findingsPerThousandLines: 3 }
const { values, positionals: wanted } = parseArgs({
  options: { 'time-limit': { type: 'string' } },
  allowPositionals: true,
})

const share = (part: number, whole: number) =>
  `${part} of ${whole} (${Math.round((100 * part) / Math.max(1, whole))}%)`
const having = (results: Measurement[], ...outcomes: Measurement['outcome'][]) =>
  results.filter(({ outcome }) => outcomes.includes(outcome)).length
const findingRate = ({ findings, sourceLines }: Measurement) => (1000 * findings) / sourceLines

function summary(list: CaseList, results: Measurement[]): { lines: string[]; met: boolean } {
  const right = having(results, 'original', 'right')
  const fixed = right + having(results, 'other')
  const offered = fixed + having(results, 'partial')
  if (list === 'healthy') {
    const repaired = results.length - having(results, 'nothing')
    const worst = Math.max(...results.map(findingRate))
    const lines = [`repairs proposed: ${repaired}`, `most findings per 1,000 lines: ${worst.toFixed(1)}`]
    return { lines, met: repaired === 0 && worst <= targets.findingsPerThousandLines }
  }
  const silent = results.filter(({ outcome, saidNothingFound }) => outcome === 'nothing' && !saidNothingFound)
  const lines = [
    `the whole suite passes: ${share(fixed, results.length)}`,
    `of the fixes offered, right: ${share(right, offered)}`,
    `the original syntax tree: ${having(results, 'original')}`,
    `with a lead: ${results.filter(({ leads }) => leads.length > 0).length}`,
    `a change that leaves tests failing: ${having(results, 'partial')}`,
    `said that it found nothing: ${having(results, 'nothing') - silent.length}`,
  ]
  const enough = list.endsWith('bugs') || fixed >= targets.fixed * results.length
  return { lines, met: silent.length === 0 && enough && right >= targets.right * offered }
}

function row({ id, kind }: Case, result: Measurement): string {
  const detail = kind === 'healthy' ? `${result.findings} findings in ${result.sourceLines} lines` : kind
  const time = `${result.seconds.toFixed(1)} s`.padStart(8)
  return `  ${id.padEnd(34)} ${result.outcome.padEnd(8)} ${time}  ${[detail, ...result.titles, ...result.leads.map((place) => `lead at ${place}`)].join(' | ')}`
}

let measured = 0
for (const list of caseLists) {
  const cases = (await loadCases(list)).filter(
    ({ id }) => wanted.length === 0 || wanted.includes(list) || wanted.includes(id),
  )
  if (cases.length === 0) continue
  console.log(list)
  const results: Measurement[] = []
  const loads: number[] = []
  for (const spec of cases) {
    const result = await measure(spec, values['time-limit'])
    results.push(result)
    loads.push(loadavg()[0] ?? 0)
    console.log(row(spec, result))
  }
  const { lines, met } = summary(list, results)
  const times = results.map(({ seconds }) => seconds).sort((a, b) => a - b)
  const load = loads.reduce((sum, each) => sum + each, 0) / loads.length
  lines.push(
    `review time: median ${times[times.length >> 1]?.toFixed(1)} s, longest ${times.at(-1)?.toFixed(1)} s`,
  )
  lines.push(`${availableParallelism()} cores, mean load ${load.toFixed(1)}${met ? '' : '; TARGET MISSED'}`)
  console.log(`${lines.map((line) => `  = ${line}`).join('\n')}\n`)
  measured += results.length
  if (!met) process.exitCode = 1
}
if (measured === 0) {
  console.error(
    `No list or case is called ${wanted.join(' or ')}. The lists are ${caseLists.join(', ')}, in test/cases.`,
  )
  process.exitCode = 2
}

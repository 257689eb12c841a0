// npm run bench:repair [-- LIST_OR_CASE...]    See docs/repair.md.
import { availableParallelism, loadavg } from 'node:os'
import { type Case, caseLists, type CaseList, loadCases } from '../../test/cases/cases.ts'
import { measure, type Measurement } from './measure.ts'

const targets = { fixed: 0.7, original: 0.85, findingsPerThousandLines: 3 }
const wanted = process.argv.slice(2)

const share = (part: number, whole: number) =>
  `${part} of ${whole} (${Math.round((100 * part) / Math.max(1, whole))}%)`
const having = (results: Measurement[], ...outcomes: Measurement['outcome'][]) =>
  results.filter(({ outcome }) => outcomes.includes(outcome)).length
const findingRate = ({ findings, sourceLines }: Measurement) => (1000 * findings) / sourceLines

function summary(list: CaseList, results: Measurement[]): { lines: string[]; met: boolean } {
  const [fixed, original] = [having(results, 'original', 'other'), having(results, 'original')]
  if (list === 'healthy') {
    const repaired = results.length - having(results, 'nothing')
    const worst = Math.max(...results.map(findingRate))
    const lines = [`repairs proposed: ${repaired}`, `most findings per 1,000 lines: ${worst.toFixed(1)}`]
    return { lines, met: repaired === 0 && worst <= targets.findingsPerThousandLines }
  }
  const silent = results.filter(({ outcome, saidNothingFound }) => outcome === 'nothing' && !saidNothingFound)
  const lines = [
    `the whole suite passes: ${share(fixed, results.length)}`,
    `of those, the original syntax tree: ${share(original, fixed)}`,
    `a change that leaves tests failing: ${having(results, 'partial')}`,
    `said that it found nothing: ${having(results, 'nothing') - silent.length}`,
  ]
  const enough = fixed >= targets.fixed * results.length && original >= targets.original * fixed
  return { lines, met: silent.length === 0 && (list === 'bugs' || enough) }
}

function row({ id, kind }: Case, result: Measurement): string {
  const detail = kind === 'healthy' ? `${result.findings} findings in ${result.sourceLines} lines` : kind
  const time = `${result.seconds.toFixed(1)} s`.padStart(8)
  return `  ${id.padEnd(34)} ${result.outcome.padEnd(8)} ${time}  ${[detail, ...result.titles].join(' | ')}`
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
    const result = await measure(spec)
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

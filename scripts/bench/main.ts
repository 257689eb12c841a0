// Measures the built app beside its baselines, and prints a Markdown table. docs/benchmarks.md explains each row.
import { availableParallelism, loadavg, totalmem } from 'node:os'
import { stop } from '../setup/run.js'
import { audit, verify } from './audit.ts'
import { fixturesFolder } from './fixtures.ts'
import { launch, memory } from './launch.ts'
import { list } from './list.ts'
import { median, type Result, type Row } from './measure.ts'
import { output, prove } from './prove.ts'
import { review } from './review.ts'
import { start } from './start.ts'

const STALL_TARGET_MS = 100

const rows: Record<string, Row> = { start, launch, memory, list, prove, review, audit, verify, output }

const figure = (value: number) => value.toLocaleString('en-US', { maximumFractionDigits: value < 20 ? 1 : 0 })

function cellsOf({ work, unit, measured, baseline, target, stall }: Result): string[] {
  const ratio = baseline && median(measured) / median(baseline.measured)
  const range =
    measured.length > 1 ? ` (${figure(Math.min(...measured))}–${figure(Math.max(...measured))})` : ''
  const missed = (over: boolean) => (over ? ', **missed**' : '')
  return [
    work,
    `${figure(median(measured))} ${unit}${range}`,
    baseline ? `${baseline.name}: ${figure(median(baseline.measured))} ${unit}` : '',
    ratio ? `${ratio.toFixed(2)}×` : '',
    ratio && target ? `≤ ${target}×${missed(ratio > target)}` : '',
    stall
      ? `${Math.round(stall.ms)} ms (${Math.round(stall.cpuMs)})${missed(stall.ms > STALL_TARGET_MS)}`
      : '',
  ]
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows)
const chosen = names.map((name) => rows[name] ?? stop(`The rows are: ${Object.keys(rows).join(', ')}.`))
const printLine = (cells: string[]) => console.log(`| ${cells.join(' | ')} |`)

const hardware = `${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform} ${process.arch}`
console.log(`${hardware}; load ${loadavg()[0]?.toFixed(1)}. Fixtures are kept in ${fixturesFolder}.\n`)
printLine(['Work', 'Median (range)', 'Baseline', 'Ratio', 'Target', 'Longest stall (CPU)'])
printLine(Array<string>(6).fill('---'))
for (const row of chosen) for await (const result of row()) printLine(cellsOf(result))

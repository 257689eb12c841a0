// Reads the reports that resources/runners/node/report.cjs writes.
import { open, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { lineSplitter } from '../../sandbox/output.ts'
import { emptyReading, type LineReader, type RawTest, type Reading } from '../reading.ts'
import { tapReader } from '../tap/reader.ts'

const file = z.string().nullish()
const recordSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('begin'),
    framework: z.string(),
    cwd: z.string(),
  }),
  z.object({
    type: z.literal('test'),
    key: z.number().optional(),
    name: z.string(),
    file,
    status: z.enum(['passed', 'failed', 'skipped']),
    message: z.string().optional(),
  }),
  z.object({ type: z.literal('error'), file, message: z.string() }),
  z.object({ type: z.literal('tap'), file: z.string(), text: z.string() }),
  z.object({ type: z.literal('exit'), code: z.number() }),
  z.object({ type: z.enum(['never-started', 'end']) }),
])

/** A killed process may leave half a line. */
function parseRecord(line: string) {
  try {
    return recordSchema.parse(JSON.parse(line))
  } catch {
    return null
  }
}

interface Report extends Reading {
  cwd: string
  neverStarted: boolean
}

async function readReport(path: string): Promise<Report> {
  const report: Report = { ...emptyReading('tap'), cutShort: true, cwd: '', neverStarted: false }
  const tests = new Map<number | symbol, RawTest>()
  let tap: LineReader | undefined
  const tapLines = lineSplitter((line) => tap?.line(line))
  for await (const line of (await open(path)).readLines()) {
    const record = parseRecord(line)
    if (record?.type === 'begin') Object.assign(report, { framework: record.framework, cwd: record.cwd })
    else if (record?.type === 'test') {
      const { key = Symbol(), name, file = null, status, message } = record
      tests.set(key, { name, file, status, message })
    } else if (record?.type === 'error')
      report.loadErrors.push({ file: record.file ?? null, message: record.message })
    else if (record?.type === 'tap') {
      tap ??= await tapReader(record.file)
      tapLines.add(record.text)
    } else if (record?.type === 'never-started') report.neverStarted = true
    else if (record?.type === 'exit') report.exitCode ||= record.code
    else if (record?.type === 'end') report.cutShort = false
  }
  return { ...report, tests: [...tests.values()], ...tap?.finish() }
}

/** One reading for each runner process, in the order in which they began. */
export async function readReports(folder: string): Promise<Reading[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  const names = entries
    .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
    .map(({ name }) => name)
  const reports: Report[] = []
  for (const name of names.sort((a, b) => Number.parseInt(a) - Number.parseInt(b))) {
    reports.push(await readReport(join(folder, name)))
  }
  // Given Node flags, a runner's first process may only start a second, which reports.
  const handedOver = ({ framework, cwd, neverStarted }: Report) =>
    neverStarted &&
    reports.some((other) => other.framework === framework && other.cwd === cwd && !other.neverStarted)
  return reports.filter((report) => !handedOver(report))
}

/** Cheaper than reading them. A test with a key is written when it starts and again when it ends. */
export async function countReported(folder: string): Promise<number> {
  const names = (await readdir(folder)).filter((name) => name.endsWith('.jsonl'))
  const counts = names.map(async (name) => {
    const records = (await readFile(join(folder, name), 'utf8')).matchAll(
      /^\{"type":"test"(?:,"key":(\d+))?/gm,
    )
    return new Set(records.map(({ 1: key, index }) => key ?? index)).size
  })
  return (await Promise.all(counts)).reduce((sum, count) => sum + count, 0)
}

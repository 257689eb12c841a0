import { resolve } from 'node:path'
import { exists, readText } from '../../platform/files.ts'
import { plainText } from '../../sandbox/output.ts'
import { readJunit } from '../junit/read.ts'
import { appendLine, emptyReading, type Reading } from '../reading.ts'

const UNHANDLED = '(unhandled error)'

/** What Bun printed about each failure, by file and test. Older versions leave that out of their report. */
function explanations(log: string): Map<string, Map<string, string>> {
  const files = new Map<string, Map<string, string>>()
  let failures = new Map<string, string>()
  let printed = ''
  for (const line of plainText(log).split('\n')) {
    const file = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line)?.[1]
    const [, status, name = ''] =
      /^(\((?:pass|fail|skip|todo)\)|[✓✗]) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? []
    const unhandled = /^-{20,}$/.test(line) && /# Unhandled error.*\n-+\n([^]+)/.exec(printed)?.[1]
    if (file) files.set(file, (failures = files.get(file) ?? new Map()))
    else if (unhandled) failures.set(UNHANDLED, unhandled)
    else if (status && !failures.has(name)) failures.set(name, printed)
    printed = file || unhandled || status ? '' : appendLine(printed, line)
  }
  return files
}

/** `run` is the path of a report without its extension. Beside it, the shim leaves Bun's folder and its output. */
export async function readRun(run: string, cwd: string): Promise<Reading> {
  const folder = (await readText(`${run}.cwd`)) ?? cwd
  const printed = explanations((await readText(`${run}.log`)) ?? '')
  const reports = (await exists(`${run}.xml`)) ? [`${run}.xml`] : []
  const [reading = emptyReading('bun')] = await readJunit(reports, 'bun', ({ suites, status, ...test }) => {
    const file = test.file && resolve(folder, test.file)
    const name = [...suites.slice(1), test.name].join(' > ')
    const message = test.message || printed.get(test.file ?? '')?.get(name)
    if (name !== UNHANDLED) return { name, file, status, message }
    printed.get(test.file ?? '')?.delete(UNHANDLED)
    return { file, message: message ?? '' }
  })
  for (const [file, failures] of printed) {
    const message = failures.get(UNHANDLED)
    if (message) reading.loadErrors.push({ file: resolve(folder, file), message })
  }
  return { ...reading, cutShort: reports.length === 0 && reading.loadErrors.length === 0 && printed.size > 0 }
}

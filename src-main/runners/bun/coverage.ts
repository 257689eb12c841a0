import { readFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { cannotMeasure, type CoverageReading, type Span } from '../../core/coverage.ts'
import { isJavaScript } from '../../languages/javascript/syntax-tree.ts'
import { readText } from '../../platform/files.ts'
import type { Coverage, CoverageRun } from '../adapter.ts'
import { matchingFiles } from '../files.ts'

interface Counts {
  /** The lines that Bun counts, and whether they ran. */
  lines: Map<number, boolean>
  callsEveryFunction: boolean
}

/** Bun counts a line once the function on it is declared. */
const wholeFunction = /=>\s*[^\s{(]|(=>|\))\s*[{(].*\w.*[})]/

async function readReports(folder: string): Promise<Map<string, Counts>> {
  const files = new Map<string, Counts>()
  for (const report of await matchingFiles('*/lcov.info', folder)) {
    const [place] = await matchingFiles('cwd', dirname(report))
    const cwd = place ? await readFile(place, 'utf8') : ''
    for (const record of (await readFile(report, 'utf8')).split('end_of_record')) {
      const file = resolve(cwd, /^SF:(.*)/m.exec(record)?.[1] ?? '')
      const lines = files.get(file)?.lines ?? new Map<number, boolean>()
      for (const [, line, count] of record.matchAll(/^DA:(\d+),(\d+)/gm))
        lines.set(Number(line), count !== '0' || lines.get(Number(line)) === true)
      files.set(file, { lines, callsEveryFunction: /^FNF:(\d+)\nFNH:\1$/m.test(record) })
    }
  }
  return files
}

async function read({ folder, roots, targets }: CoverageRun): Promise<CoverageReading> {
  const reported = await readReports(folder)
  if (reported.size === 0) return cannotMeasure(targets, 'Bun left no coverage report.')
  const files: CoverageReading['files'] = {}
  const ran: Span['ran'] = {}
  for (const { path, text, lines } of targets) {
    const counts = roots.map((root) => reported.get(join(root, path))).find(Boolean)
    const counted = [...(counts?.lines.keys() ?? [])].sort((a, b) => a - b)
    const source = text.split('\n')
    const unsure = lines.filter(
      (line) => counts && !counts.callsEveryFunction && wholeFunction.test(source[line - 1] ?? ''),
    )
    const doubt =
      unsure.length > 0
        ? `Bun does not tell whether the function on line ${unsure[0]} was called.`
        : undefined
    files[path] = { parts: lines.map((line) => [line]), doubt }
    // Where Bun has joined lines, it counts the first.
    const hasRun = (line: number) =>
      counts?.lines.get(counted.findLast((other) => other <= line) ?? 0) ?? true
    if (counts)
      ran[path] = lines.flatMap((line, part) => (hasRun(line) && !unsure.includes(line) ? part : []))
  }
  return { files, spans: [{ tests: [{}], ran }] }
}

export const bunCoverage: Coverage = {
  measures: isJavaScript,

  async start(run) {
    const settings = await Promise.all(
      run.folders.map((each) => readText(join(run.launch.cwd, each, 'bunfig.toml'))),
    )
    if (settings.some((text) => /^\s*coverage(Threshold|PathIgnore|IgnoreSourcemaps)/m.test(text ?? '')))
      return {
        read: async () =>
          cannotMeasure(run.targets, 'Measuring would bring in the coverage rules in bunfig.toml.'),
      }
    return { env: { COUNTERSIGN_BUN_COVERAGE: run.folder }, read: () => read(run) }
  },
}

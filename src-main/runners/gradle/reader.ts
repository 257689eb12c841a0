import { z } from 'zod'
import type { LoadError } from '../../core/check.ts'
import { pathInside, readText } from '../../platform/files.ts'
import { plainText } from '../../sandbox/output.ts'
import type { Instrumentation, ProjectFiles } from '../adapter.ts'
import { caseReader } from '../jvm/cases.ts'
import { compileErrorReader } from '../jvm/compile-errors.ts'
import { appendLine, emptyReading } from '../reading.ts'

/** A line that the init script wrote. */
const recordSchema = z.object({
  folder: z.string(),
  classname: z.string(),
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  message: z.string(),
})

function recordIn(line: string): z.infer<typeof recordSchema> | null {
  try {
    return recordSchema.parse(JSON.parse(line))
  } catch {
    return null
  }
}

const compiling = /^Execution failed for task '[^']*:(compile|kapt)\w*'/

/** Reads the init script's records, and the output for the tasks that failed. */
export function gradleReader(project: ProjectFiles, results: string): Pick<Instrumentation, 'line' | 'read'> {
  const compiler = compileErrorReader()
  const failures: string[] = []
  let inFailure = false
  let ended = false

  function buildErrors(): LoadError[] {
    // A test may print what looks like a compiler's error.
    const compiled = failures.some((failure) => compiling.test(failure)) ? compiler.errors() : []
    const unexplained = failures.filter((failure) => !compiling.test(failure) || compiled.length === 0)
    return [...compiled, ...unexplained.map((message) => ({ file: null, message }))]
  }

  return {
    line(raw) {
      const text = plainText(raw)
      ended ||= /^BUILD (SUCCESSFUL|FAILED)\b/.test(text)
      if (text.startsWith('* ')) {
        inFailure = text === '* What went wrong:'
        if (inFailure) failures.push('')
      } else if (inFailure) failures.push(appendLine(failures.pop(), text))
      else compiler.line(text)
    },

    async read() {
      const records = ((await readText(results)) ?? '').split('\n').filter(Boolean).map(recordIn)
      if (records.length === 0 && !ended) return []
      const reading = {
        ...emptyReading('gradle'),
        loadErrors: buildErrors(),
        cutShort: records.includes(null),
      }
      const readCase = caseReader(project)
      // Tasks and forks run side by side, and repeated names are numbered in order.
      const ordered = records
        .filter((record) => record !== null)
        .sort((a, b) => a.folder.localeCompare(b.folder))
      for (const { folder, ...test } of ordered) {
        const found = readCase({ ...test, near: pathInside(project.root, folder) ?? '' })
        if ('status' in found) reading.tests.push(found)
        else reading.loadErrors.push(found)
      }
      return [reading]
    },
  }
}

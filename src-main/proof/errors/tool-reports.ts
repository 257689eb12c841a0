// What the project's own linters and type checkers said, in checks that have run anyway.
import { posix } from 'node:path'
import { recognise, type ToolReport } from '../../analysis/project-tools/recognise.ts'
import type { CheckResult } from '../../core/check.ts'
import { announcement } from '../../runners/linters/going-on.ts'
import { diagnosesIn } from './read-errors.ts'

interface Section {
  step: string
  /** null where the tool did not say. */
  folder: string | null
  lines: string[]
}

/** The output of each tool. Those that run side by side are told apart by a task runner's prefix. */
function sectionsOf({ output, command }: CheckResult): Section[] {
  const sections: Section[] = [{ step: command, folder: null, lines: [] }]
  const current = new Map([['', sections[0]!]])
  for (const line of output.split('\n')) {
    const { prefix, step, folder } = announcement.exec(line.slice(0, 2000))?.groups ?? {}
    if (step && folder) {
      sections.push({ step, folder, lines: [] })
      current.set(prefix ?? '', sections.at(-1)!)
      continue
    }
    const own = [...current.keys()].findLast((each) => each !== '' && line.startsWith(each)) ?? ''
    current.get(own)!.lines.push(line.slice(own.length))
  }
  return sections
}

/** Paths are from where the tool ran, or from the top when it printed them whole. Of two that fit, neither is taken. */
function pathOf(printed: string, folder: string | null, paths: ReadonlySet<string>): string | undefined {
  const exact = [posix.join(folder ?? '.', printed), printed].find((path) => paths.has(path))
  if (exact || folder !== null) return exact
  const [only, other] = [...paths].filter((path) => path.endsWith(`/${printed}`))
  return other ? undefined : only
}

/** `paths` are all the project's files. A test command counts only when a step beside the tests failed. */
export function toolReportsIn(checks: readonly CheckResult[], paths: ReadonlySet<string>): ToolReport[] {
  const read = checks.filter(({ kind, failedSteps }) => kind !== 'test' || failedSteps?.length)
  return read.flatMap((check) =>
    sectionsOf(check).flatMap(({ step, folder, lines }) => {
      const output = lines.join('\n')
      const places = new Map<string, string | undefined>()
      return diagnosesIn(output).flatMap((diagnosis) => {
        const { file, line, column } = diagnosis
        const said = recognise(diagnosis, { step, output, isLint: check.kind === 'lint' })
        if (!said || !file || !line) return []
        if (!places.has(file)) places.set(file, pathOf(file, folder, paths))
        const path = places.get(file)
        return path ? [{ ...said, path, line, column: column ?? 1 }] : []
      })
    }),
  )
}

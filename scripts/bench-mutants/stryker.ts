// Stryker's side: its default settings, limited to the lines that a commit changed.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isJavaScript } from '../../src-main/languages/javascript/syntax-tree.ts'
import { isRunnerConfig, isTestFile } from '../../src-main/runners/test-files.ts'
import { type Commit, git } from '../bench-replay/copy.ts'
import { timedNode } from './timed.ts'

const VERSION = '10.1.1'

interface Place {
  line: number
  column: number
}

interface Report {
  files: Record<
    string,
    {
      mutants: {
        status: string
        mutatorName: string
        replacement: string
        location: { start: Place; end: Place }
      }[]
    }
  >
}

/** Such as `src/a.ts:3-7`. */
export function changedRanges(copy: string, { sha, parent }: Commit): string[] {
  const diff = git(copy, ['diff', '--unified=0', '--diff-filter=d', parent, sha])
  return diff
    .split(/^\+\+\+ b\//m)
    .slice(1)
    .flatMap((part) => {
      const path = part.slice(0, part.indexOf('\n'))
      if (
        !isJavaScript(path) ||
        isTestFile(path) ||
        isRunnerConfig(path) ||
        !/^(src|lib)\/|^[^/.]+\.\w+$/.test(path)
      )
        return []
      return [...part.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? /gm)].flatMap(([, from, count = '1']) =>
        count === '0' ? [] : `${path}:${from}-${Number(from) + Number(count) - 1}`,
      )
    })
}

export function runnerIn(copy: string): string {
  const testRunner = ['vitest', 'jest', 'mocha'].find((name) => existsSync(join(copy, 'node_modules', name)))
  if (!testRunner) throw new Error(`${copy} has none of Vitest, Jest and Mocha installed.`)
  return testRunner
}

/** It goes inside the copy's node_modules, from where it finds the project's own runner. */
function install(copy: string) {
  const testRunner = runnerIn(copy)
  const folder = join(copy, 'node_modules/.stryker')
  const packages = ['core', `${testRunner}-runner`].map((name) => `@stryker-mutator/${name}@${VERSION}`)
  const program = join(folder, 'node_modules/@stryker-mutator/core/bin/stryker.js')
  if (!existsSync(program))
    execFileSync('npm', ['install', '--prefix', folder, '--legacy-peer-deps', '--no-audit', ...packages], {
      stdio: 'pipe',
    })
  return { testRunner, folder, program }
}

/** With no report, `mutants` is empty and `output` says why. */
export async function runStryker(copy: string, mutate: string[]) {
  const { testRunner, folder, program } = install(copy)
  const [settings, fileName] = [join(folder, 'settings.json'), join(folder, 'report.json')]
  rmSync(fileName, { force: true })
  writeFileSync(
    settings,
    JSON.stringify({ testRunner, mutate, reporters: ['json'], jsonReporter: { fileName } }),
  )
  const { whole, output } = await timedNode([program, 'run', settings], copy, process.env)
  const { files }: Report = existsSync(fileName) ? JSON.parse(readFileSync(fileName, 'utf8')) : { files: {} }
  const mutants = Object.entries(files).flatMap(([path, file]) => {
    const lines = readFileSync(join(copy, path), 'utf8').split('\n')
    const offsetOf = ({ line, column }: Place) => lines.slice(0, line - 1).join('').length + line + column - 2
    return file.mutants.map(({ status, mutatorName, replacement, location }) => {
      const [start, end] = [offsetOf(location.start), offsetOf(location.end)]
      const original = lines.join('\n').slice(start, end)
      return {
        status,
        mutatorName,
        path,
        from: location.start.line,
        to: location.end.line,
        start,
        end,
        original,
        replacement,
      }
    })
  })
  return { cost: whole, mutants, output }
}

export type StrykerMutant = Awaited<ReturnType<typeof runStryker>>['mutants'][number]

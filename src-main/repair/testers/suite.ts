// What the warm harness needs to know about the project's test command.
import picomatch from 'picomatch'
import type { CheckResult, Framework } from '../../core/check.ts'
import type { Workbench } from '../../core/ports.ts'
import { isTestFile } from '../../core/test-files.ts'

export interface Suite {
  framework: Framework
  /** Those with a failure come first. */
  files: string[]
  /** Modules to load before each file. */
  preload: string[]
  env: Record<string, string>
}

export const isScript = (path: string): boolean =>
  /\.([cm]?[jt]s|[jt]sx)$/.test(path) && !/\.(d\.[cm]?ts|min\.js)$/.test(path)

const servedFrameworks: Framework[] = ['node:test', 'tap', 'mocha', 'exit-code']
const mochaDefault = 'test/*.{js,cjs,mjs}'

export const failingFiles = ({ tests, loadErrors }: CheckResult): string[] => [
  ...new Set(
    [...tests.filter((test) => test.status === 'failed'), ...loadErrors].flatMap(({ file }) => file ?? []),
  ),
]

/** null for a runner that the harness does not stand in for. */
export async function describeSuite(bench: Workbench, results: CheckResult): Promise<Suite | null> {
  const { framework } = results
  if (!bench.checks.test || !servedFrameworks.includes(framework)) return null
  const words = (bench.checks.test.script.match(/"[^"]*"|'[^']*'|[^\s=]+|=/g) ?? []).map((word) =>
    word.replace(/^["']|["']$/g, ''),
  )
  const valueAt = (index: number) => words[index + (words[index] === '=' ? 1 : 0)] ?? []
  const preload = words.flatMap((word, index) =>
    /^(-r|--require|--file)$/.test(word) ? valueAt(index + 1) : [],
  )
  const assigned = words.flatMap((word, index) =>
    /^[A-Z_]+$/.test(word) && words[index + 1] === '=' ? [[word, words[index + 2] ?? ''] as const] : [],
  )

  // A crash hides the files after it from the results, so the command's own arguments are read too.
  const reported = new Set([...results.tests, ...results.loadErrors].map(({ file }) => file))
  const cutShort = reported.size === 0 || reported.has(null) || results.outcome === 'timed_out'
  const scripts = (await bench.workspace.list()).filter(isScript)
  const patterns = words
    .filter((word) => /^[\w.*]/.test(word) && !preload.includes(word))
    .map((word) => word.replace(/^\.\/|\/$/g, ''))
  const matches = picomatch(patterns.flatMap((word) => [word, `${word}.js`, `${word}/*.{js,cjs,mjs}`]))
  const named = scripts.filter((path) => isTestFile(path) && matches(path))
  const usual =
    framework === 'mocha'
      ? picomatch(mochaDefault)
      : (path: string) => isTestFile(path) && !/fixture|helper|mock/i.test(path)
  const listed = named.length > 0 ? named : scripts.filter((path) => usual(path))
  const all = [...scripts.filter((path) => reported.has(path)), ...(cutShort ? listed : [])]
  const files = [...new Set([...failingFiles(results).filter((path) => all.includes(path)), ...all])]
  return files.length > 0 ? { framework, files, preload, env: Object.fromEntries(assigned) } : null
}

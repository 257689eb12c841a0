// What the warm harness needs to know about the project's test command.
import picomatch from 'picomatch'
import { textOf } from '../../core/bytes.ts'
import type { CheckResult, Framework } from '../../core/check.ts'
import type { EditSession } from '../../core/ports.ts'
import { isJavaScript } from '../../languages/javascript/syntax-tree.ts'
import type { Harness } from '../../runners/adapter.ts'
import { runners } from '../../runners/registry.ts'
import { wordsOf } from '../../runners/shell.ts'
import { isTestFile } from '../../runners/test-files.ts'

export interface Suite {
  framework: Framework
  /** Those with a failure come first. */
  files: string[]
  /** Modules to load before each file. */
  preload: string[]
  env: Record<string, string>
}

export const isScript = (path: string): boolean =>
  isJavaScript(path) && !/\.((test-)?d\.[cm]?ts|min\.js)$/.test(path)

export function failingFiles({ tests, loadErrors }: CheckResult): string[] {
  const failures = [...tests.filter((test) => test.status === 'failed'), ...loadErrors]
  return [...new Set(failures.flatMap(({ file }) => file ?? []))]
}

function harnessFor(framework: Framework, script: string): Harness | undefined {
  if (framework !== 'exit-code') return runners.find(({ id }) => id === framework)?.harness
  return script.split('&&').every((command) => /^\s*node [^-]/.test(command)) ? {} : undefined
}

/** The test files that the command names, or else those that its runner would pick. */
function listedFiles(scripts: string[], words: string[], { defaultFolder }: Harness): string[] {
  const patterns = words
    .filter((word) => /^[\w.*]/.test(word))
    .map((word) => word.replace(/^\.\/|\/$/g, '') || '.')
  const inFolder = words.includes('--recursive') ? '**/*.{js,cjs,mjs}' : '*.{js,cjs,mjs}'
  const isNamed = picomatch(patterns.flatMap((word) => [word, `${word}.js`, `${word}/${inFolder}`]))
  const named = scripts.filter((path) => isNamed(path))
  if (named.length > 0) return named
  if (defaultFolder) return scripts.filter((path) => picomatch.isMatch(path, `${defaultFolder}/${inFolder}`))
  return scripts.filter((path) => !/fixture|helper|mock/i.test(path))
}

/** null for a runner that the harness does not stand in for. */
export async function describeSuite(
  { checks, workspace }: Pick<EditSession, 'checks' | 'workspace'>,
  results: CheckResult,
): Promise<Suite | null> {
  const { framework } = results
  const script = checks.test?.script ?? ''
  const harness = harnessFor(framework, script)
  if (!harness) return null
  const read = async (path: string) =>
    textOf((await workspace.read(path).catch(() => null)) ?? new Uint8Array())
  const words = [...wordsOf(script), ...((await harness.settings?.(read)) ?? [])]
  const required = words.filter((_, index) => /^(-r|--require|--file)$/.test(words[index - 1] ?? ''))
  const scripts = (await workspace.list()).filter(isScript)
  const listed = listedFiles(
    scripts.filter(isTestFile),
    words.filter((word) => !required.includes(word)),
    harness,
  )
  const reported = new Set([...results.tests, ...results.loadErrors].map(({ file }) => file))
  const unreported = listed.filter((path) => !reported.has(path))
  // A crash hides the files after it from the results. Otherwise, a file with no results only sets things up.
  const cutShort = reported.size === 0 || reported.has(null) || results.outcome === 'timed_out'
  const all = [...scripts.filter((path) => reported.has(path)), ...(cutShort ? unreported : [])]
  const files = [...new Set([...failingFiles(results).filter((path) => all.includes(path)), ...all])]
  const setUp = harness.sharesSetUp && !cutShort ? unreported : []
  const isOwnFile = (name: string) => scripts.includes(name) || scripts.includes(`${name}.js`)
  const preload = [...required, ...setUp].map((name) => (isOwnFile(name) ? `./${name}` : name))
  const env = Object.fromEntries(
    script.matchAll(/(?:^|\s)([A-Z_]+)=([\w./:-]+)(?=\s)/g).map(([, name = '', value = '']) => [name, value]),
  )
  return files.length > 0 ? { framework, files, preload, env } : null
}

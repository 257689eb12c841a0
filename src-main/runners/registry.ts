import type { RunnerAdapter, Traces } from './adapter.ts'
import { bun } from './bun/adapter.ts'
import { cargo } from './cargo/adapter.ts'
import { go } from './go/adapter.ts'
import { gradle } from './gradle/adapter.ts'
import { jest } from './jest/adapter.ts'
import { maven } from './maven/adapter.ts'
import { mocha } from './mocha/adapter.ts'
import { nodeTest } from './node-test/adapter.ts'
import { node } from './node/adapter.ts'
import { pytest } from './pytest/adapter.ts'
import { tap, tape } from './tap/adapter.ts'
import { vitest } from './vitest/adapter.ts'

/** Of two that detect a suite in one folder and language, the first wins. */
export const runners: readonly RunnerAdapter[] = [
  node,
  vitest,
  jest,
  mocha,
  nodeTest,
  bun,
  tape,
  pytest,
  go,
  cargo,
  maven,
  gradle,
  tap,
]

/** The runners that a shell command calls. */
export const runnersIn = (command: string): RunnerAdapter[] =>
  runners.filter(({ calledBy }) => calledBy?.test(command))

/** The first runner for the file's language. */
export const runnerOf = (file: string) => runners.find(({ sources }) => sources?.test(file))

/** One kind of trace of all the runners that test files of this extension, as alternatives of a regular expression. */
export const tracesOf = (extension: string, kind: keyof Traces): string =>
  runners.flatMap(({ sources, traces }) => (sources?.test(extension) && traces?.[kind]) || []).join('|')

import type { Framework, LoadError, TestResult } from '../core/check.ts'

/** A result as the runner gave it: its file may be absolute, and its name may repeat. */
export interface RawTest extends Omit<TestResult, 'id'> {
  /** What the id starts with when that is not the file, such as a Rust test program. */
  scope?: string
}

/** What one runner reported. */
export interface Reading {
  framework: Framework
  tests: RawTest[]
  loadErrors: LoadError[]
  /** The runner ended before it said that it was done, and the output may tell why. */
  cutShort: boolean
  /** The runner's own exit code, where it exited with 0 so that the steps after it would run. */
  exitCode?: number
}

/** Reads a runner's output as it comes. `finish` gives null when the output was not that runner's. */
export interface LineReader {
  line(text: string): void
  finish(): Reading | null
}

export const emptyReading = (framework: Framework): Reading => ({
  framework,
  tests: [],
  loadErrors: [],
  cutShort: false,
})

export const neverEnded = 'The test started and never ended.'

const LONGEST_MESSAGE = 8000

export const appendLine = (message: string | undefined = '', line: string): string =>
  message.length < LONGEST_MESSAGE ? `${message}${line.slice(0, LONGEST_MESSAGE)}\n` : message

// What a test check is asked to measure, and what its runners saw. docs/coverage.md has the rules.

export interface CoverageTarget {
  path: string
  text: string
  /** The lines that are asked about. A runner may report more. */
  lines: number[]
}

export interface CoverageRequest {
  targets: CoverageTarget[]
  /** Tell each test from the next, whatever that costs. */
  everyTest?: boolean
}

/** With no name, the tests of a file. With neither, all the tests. */
export interface TestRef {
  file?: string | undefined
  name?: string | undefined
}

/** A stretch of a run, within which nothing can be told apart. */
export interface Span {
  tests: TestRef[]
  /** It set things up for those tests, as loading a module does, and none of them was running. */
  shared?: boolean
  /** It is a whole program that named no test. */
  program?: { file: string; passed: boolean }
  /** For each file that was loaded, the indexes of the parts that ran. */
  ran: Record<string, number[]>
}

export interface MeasuredFile {
  /** The lines of each piece of code that runs as a whole. A line that is in none runs when the file is loaded. */
  parts: number[][]
  /** Why a line that was not seen to run may have run. */
  doubt?: string | undefined
}

export interface CoverageReading {
  files: Record<string, MeasuredFile>
  spans: Span[]
}

export const cannotMeasure = (targets: readonly CoverageTarget[], doubt: string): CoverageReading => ({
  files: Object.fromEntries(targets.map(({ path }) => [path, { parts: [], doubt }])),
  spans: [],
})

// Joins what the runners saw to the tests' results.
import type { CheckResult, TestResult } from '../../core/check.ts'
import type { CoverageReading, CoverageRequest, Span, TestRef } from '../../core/coverage.ts'
import { isTestFile } from '../../runners/test-files.ts'

/** The passing tests that ran a line, and the test files of which some passing test did. */
export interface Runners {
  tests: TestResult[]
  files: string[]
}

interface JudgedSpan extends Runners {
  ran: Span['ran']
  /** `mixed`: passing and failing tests ran in it, and can't be told apart. */
  outcome: 'passed' | 'mixed' | 'failed'
  /** It is one test's own. */
  exact: boolean
}

const isPassed = ({ status }: TestResult) => status === 'passed'

function judgeSpans(check: CheckResult, spans: Span[]): JudgedSpan[] {
  const all = check.tests.filter(({ status }) => status !== 'skipped')
  const byFile = Map.groupBy(all, ({ file }) => file)
  const byName = Map.groupBy(check.tests, ({ file, name }) => `${file}\n${name}`)
  const inFile = (file: string | undefined) => (file === undefined ? all : (byFile.get(file) ?? []))
  const named = ({ file, name }: TestRef) => byName.get(`${file}\n${name}`)
  const inSuite = ({ file, name }: TestRef) =>
    inFile(file).filter((test) => test.name.startsWith(`${name} > `))

  return spans.map(({ tests: refs, shared = false, program, ran }) => {
    const suite = refs.length === 1 && refs[0]!.name && !named(refs[0]!) ? inSuite(refs[0]!) : []
    const found = new Set(
      suite.length > 0
        ? suite
        : refs.flatMap((ref) => named(ref) ?? (ref.name && inSuite(ref).length > 0 ? [] : inFile(ref.file))),
    )
    const among = program ? (byFile.get(program.file) ?? byFile.get(null) ?? []) : [...found]
    const tests = among.filter(isPassed)
    if (program && among.length === 0) {
      const isTest = isTestFile(program.file)
      const counts = check.framework === 'exit-code' ? check.outcome === 'passed' : isTest && program.passed
      return {
        ran,
        tests,
        files: isTest ? [program.file] : [],
        outcome: counts ? 'passed' : 'failed',
        exact: false,
      }
    }
    const isSetUp = shared || suite.length > 0
    const isMixed = !isSetUp && among.some(({ status }) => status === 'failed')
    return {
      ran,
      tests,
      files: [...new Set(tests.flatMap(({ file }) => file ?? []))],
      outcome: tests.length === 0 ? 'failed' : isMixed ? 'mixed' : 'passed',
      exact: !isSetUp && refs.length === 1 && named(refs[0]!) !== undefined,
    }
  })
}

/** What one run, and any run that told its tests apart, showed of the lines that were asked about. */
export class LineCoverage {
  readonly request: CoverageRequest
  /** The files that turned out not to be measured. */
  readonly unsure = new Set<string>()
  /** Later runs of the same bytes, without measuring. */
  readonly plainRepeats: CheckResult[] = []
  readonly #files: CoverageReading['files']
  readonly #runs: { files: CoverageReading['files']; spans: JudgedSpan[] }[] = []

  constructor(request: CoverageRequest, check: CheckResult, reading: CoverageReading) {
    this.request = request
    this.#files = reading.files
    this.#runs.push({ files: reading.files, spans: judgeSpans(check, reading.spans) })
  }

  add(other: LineCoverage): void {
    this.#runs.push(...other.#runs)
  }

  get wasRepeated(): boolean {
    return this.#runs.length > 1
  }

  /** Nothing reported at all. */
  get isEmpty(): boolean {
    return this.#runs.every(({ spans }) => spans.length === 0)
  }

  answers({ targets }: CoverageRequest): boolean {
    return targets.every(({ path, lines }) => {
      const own = this.request.targets.find((target) => target.path === path)
      return own !== undefined && new Set(lines).isSubsetOf(new Set(own.lines))
    })
  }

  /** undefined when no runner measures such a file. */
  fileOf(path: string): CoverageReading['files'][string] | undefined {
    return this.#files[path]
  }

  /** For each part of the line, the spans that ran it. With no line, those that loaded the file. */
  #spansOn(path: string, line: number | null): JudgedSpan[][] {
    const byPart = new Map<number, JudgedSpan[]>()
    for (const { files, spans } of this.#runs) {
      const loading = spans.filter(({ ran }) => ran[path] !== undefined)
      if (loading.length === 0) continue
      const parts = (files[path]?.parts ?? []).flatMap((lines, part) =>
        lines.includes(line ?? 0) ? part : [],
      )
      for (const part of parts.length > 0 ? parts : [-1]) {
        const running = loading.filter(({ ran }) => part < 0 || ran[path]!.includes(part))
        byPart.set(part, [...(byPart.get(part) ?? []), ...running])
      }
    }
    return byPart.size > 0 ? [...byPart.values()] : [[]]
  }

  isRun(path: string, line: number | null): boolean {
    return this.#spansOn(path, line).every((spans) => spans.some(({ outcome }) => outcome === 'passed'))
  }

  /** The passing tests that may be what ran the line, where only a run that tells them from failing ones can say. */
  suspects(path: string, line: number | null): TestResult[] {
    const open = this.#spansOn(path, line)
      .filter((spans) => !spans.some(({ outcome }) => outcome === 'passed'))
      .map((spans) => spans.filter(({ outcome }) => outcome === 'mixed'))
    return open.some((spans) => spans.length === 0) ? [] : open.flat().flatMap(({ tests }) => tests)
  }

  /** The ids of the passing tests that were watched. */
  watched(): Set<string> {
    return new Set(this.#runs[0]!.spans.flatMap(({ tests }) => tests.map(({ id }) => id)))
  }

  runnersOf(path: string, line: number | null): Runners {
    const spans = this.#spansOn(path, line)
      .flat()
      .filter(({ outcome }) => outcome === 'passed')
    const { true: exact = [], false: rough = [] } = Object.groupBy(spans, (span) => `${span.exact}`)
    const tests = new Map(exact.flatMap((span) => span.tests.map((test) => [test.id, test] as const)))
    return { tests: [...tests.values()], files: [...new Set(rough.flatMap(({ files }) => files))] }
  }

  /** What ran any part of the line. null: not known. Both empty: nothing did. */
  testsOn(path: string, line: number): Runners | null {
    const file = this.#files[path]
    if (!file || !this.request.targets.some((target) => target.path === path && target.lines.includes(line)))
      return null
    const found = this.runnersOf(path, line)
    if (found.tests.length + found.files.length > 0) return found
    return file.doubt || this.isRun(path, line) || this.unsure.has(path) ? null : found
  }
}

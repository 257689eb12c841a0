import { bytesOf, sameBytes } from '../../core/bytes.ts'
import type { TestResult } from '../../core/check.ts'
import { hunksOf, isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { splitTests } from '../../languages/test-cases/embedded.ts'
import { missingFrom } from '../../languages/test-cases/expectations.ts'
import {
  doctestCases,
  readTestSource,
  type SourceCase,
  type TestSource,
} from '../../languages/test-cases/read-cases.ts'
import { type CasePair, pairCases } from './case-pairs.ts'
import { caseOf } from './ownership.ts'
import { type SplitStep, textIn } from './split-step.ts'

export type Side = 'before' | 'after'

interface EditedFile {
  edit: FileEdit
  /** null: it is data, or can't be read as tests. */
  sources: Record<Side, TestSource> | null
}

const sharedTexts = (source: TestSource) => source.shared.map(({ text }) => text)

/** As a formatter would leave them, and whether or not a row was put after them. */
const linesOf = (bytes: Uint8Array | null) =>
  textIn(bytes)
    .split('\n')
    .map((line) => line.trim().replace(/,$/, ''))
    .filter(Boolean)

const holdsCases = ({ sources }: EditedFile) =>
  sources && sources.before.cases.length + sources.after.cases.length > 0

function expectedIn({ edit, sources }: EditedFile, side: Side): string[] {
  if (sources) return sources[side].shared.flatMap(({ expectations }) => expectations)
  return isBinaryEdit(edit) ? [] : linesOf(side === 'before' ? edit.base : edit.next)
}

/** The paths that lost an expectation outside any case. One that turns up in another file is not lost. */
function losingExpectations(files: EditedFile[]): string[] {
  const compared = files.map((file) => {
    const [before, after] = [expectedIn(file, 'before'), expectedIn(file, 'after')]
    return { edit: file.edit, after, gone: missingFrom(after, before), gained: missingFrom(before, after) }
  })
  const kept = new Set(compared.flatMap(({ after }) => after))
  // A file gains nothing that it also lost, so its own gains can stay among the others'.
  const gained = compared.flatMap((file) => file.gained)
  const losing = compared.filter(({ edit, gone }) => {
    if (isBinaryEdit(edit))
      return edit.base !== null && !files.some((other) => sameBytes(other.edit.next, edit.base))
    if (edit.next === null) return gone.some((expectation) => !kept.has(expectation))
    return gone.length > 0 && missingFrom(gained, gone).length > 0
  })
  return losing.map(({ edit }) => edit.path)
}

/** What a step does to the tests, as far as reading them can tell. The runs tell the rest. */
export class TestEdits {
  readonly split: SplitStep
  readonly pairs: CasePair[]
  /** The edits that change how the existing tests run. */
  readonly changedSettings: FileEdit[]
  /** Edited files that tests read, and that hold no case of their own: helpers, fixtures and snapshots. */
  readonly support: FileEdit[]
  /** The files that lost an expectation, in a case or outside any. */
  readonly weakenedFiles: Set<string>
  readonly #files: EditedFile[]
  readonly #cases: Record<Side, Map<string, SourceCase[]>>
  readonly #pairOf = new Map<SourceCase | null, CasePair>()

  constructor(step: readonly FileEdit[], split: SplitStep) {
    this.split = split
    this.#files = [...split.testFiles, ...split.settings].map((edit) => {
      const read = (bytes: Uint8Array | null) =>
        readTestSource(
          edit.path,
          split.mixed.has(edit.path) ? splitTests(edit.path, textIn(bytes)).inPlace : textIn(bytes),
        )
      const [before, after] = [read(edit.base), read(edit.next)]
      return { edit, sources: before && after && { before, after } }
    })
    const casesOn = (side: Side) => [
      ...this.#files.flatMap(({ sources }) => sources?.[side].cases ?? []),
      ...step.flatMap(({ path, base, next }) => doctestCases(path, textIn(side === 'before' ? base : next))),
    ]
    const [before, after] = [casesOn('before'), casesOn('after')]
    this.#cases = {
      before: Map.groupBy(before, ({ path }) => path),
      after: Map.groupBy(after, ({ path }) => path),
    }
    this.pairs = pairCases(before, after)
    for (const pair of this.pairs)
      for (const each of [pair.before, pair.after]) if (each) this.#pairOf.set(each, pair)

    const isSetting = ({ edit }: EditedFile) => split.settings.includes(edit)
    this.changedSettings = this.#files
      .filter((file) => isSetting(file) && !this.#onlyGainedHelpers(file))
      .map(({ edit }) => edit)
    this.support = this.#files.filter((file) => !isSetting(file) && !holdsCases(file)).map(({ edit }) => edit)
    const ofCases = this.pairs.flatMap(({ before: old, change }) =>
      old && !old.isDoctest && (change === 'weakened' || change === 'gone') ? [old.path] : [],
    )
    this.weakenedFiles = new Set([
      ...losingExpectations(this.#files),
      ...this.changedSettings.map(({ path }) => path),
      ...ofCases,
    ])
  }

  /** undefined for a test in a file that the step leaves alone. */
  pairOf(test: TestResult, side: Side): CasePair | undefined {
    return this.#pairOf.get(caseOf(test, this.#cases[side]))
  }

  /** Whether it adds or changes something that acts on tests without being asked, such as a hook or a stub. */
  actsUnasked(path: string): boolean {
    const sources = this.#files.find(({ edit }) => edit.path === path)?.sources
    if (!sources) return false
    const active = ({ shared }: TestSource) => shared.filter(({ inert }) => !inert).map(({ text }) => text)
    return missingFrom(active(sources.before), active(sources.after)).length > 0
  }

  /** Whether a settings file only gained declarations that no test gets without asking, such as a fixture. */
  #onlyGainedHelpers({ edit, sources }: EditedFile): boolean {
    if (!sources || this.actsUnasked(edit.path) || !edit.next) return false
    return (
      missingFrom(sharedTexts(sources.after), sharedTexts(sources.before)).length === 0 &&
      sources.after.shared.length > 0
    )
  }
}

/** How many of a file's changed lines are code, where it holds tests too. */
export function sourceLinesOf(edit: FileEdit, split: SplitStep): number {
  if (!split.code.some(({ path }) => path === edit.path)) return 0
  const code = (bytes: Uint8Array | null) => bytesOf(splitTests(edit.path, textIn(bytes)).code)
  const hunks = hunksOf({ ...edit, base: code(edit.base), next: code(edit.next) })
  return Math.max(
    1,
    hunks.reduce((sum, { oldLines, newLines }) => sum + oldLines + newLines, 0),
  )
}

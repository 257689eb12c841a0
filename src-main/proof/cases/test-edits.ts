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

/** What a step does to the tests, as far as reading them can tell. The runs tell the rest. */
export class TestEdits {
  readonly split: SplitStep
  readonly pairs: CasePair[]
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

  /** The edits that change how the existing tests run. */
  get changedSettings(): FileEdit[] {
    return this.#files
      .filter((file) => this.split.settings.includes(file.edit) && !this.#onlyGainedHelpers(file))
      .map(({ edit }) => edit)
  }

  /** Edited files that tests read, and that hold no case of their own: helpers, fixtures and snapshots. */
  get support(): FileEdit[] {
    const holdsCases = ({ sources }: EditedFile) =>
      sources && sources.before.cases.length + sources.after.cases.length > 0
    return this.#files
      .filter((file) => !holdsCases(file) && !this.split.settings.includes(file.edit))
      .map(({ edit }) => edit)
  }

  /** The files that lost an expectation, in a case or outside any. One that turns up in another file is not lost. */
  get weakenedFiles(): Set<string> {
    const expected = ({ edit, sources }: EditedFile, side: Side) =>
      sources?.[side].shared.flatMap(({ expectations }) => expectations) ??
      (isBinaryEdit(edit) ? [] : linesOf(side === 'before' ? edit.base : edit.next))
    const kept = [...new Set(this.#files.flatMap((file) => expected(file, 'after')))]
    const lost = (file: EditedFile) => {
      const { base, next } = file.edit
      if (isBinaryEdit(file.edit))
        return base !== null && !this.#files.some(({ edit }) => sameBytes(edit.next, base))
      // Within a file, a line that is repeated elsewhere in it can still have been lost.
      const gone = missingFrom(expected(file, 'after'), expected(file, 'before'))
      const elsewhere =
        next === null
          ? kept
          : this.#files.flatMap((other) =>
              other === file ? [] : missingFrom(expected(other, 'before'), expected(other, 'after')),
            )
      return missingFrom(elsewhere, next === null ? [...new Set(gone)] : gone).length > 0
    }
    const ofCases = this.pairs.flatMap(({ before, change }) =>
      before && !before.isDoctest && (change === 'weakened' || change === 'gone') ? [before.path] : [],
    )
    return new Set([
      ...this.#files.filter(lost).map(({ edit }) => edit.path),
      ...this.changedSettings.map(({ path }) => path),
      ...ofCases,
    ])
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

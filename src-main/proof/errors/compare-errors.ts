// Which of a red check's errors a step brought, and which it ended. An error that only moved is neither.
import type { CheckResult } from '../../core/check.ts'
import { foldRenames, hunksOf } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { isAbout } from '../cases/diagnostics.ts'
import { textIn } from '../cases/split-step.ts'
import { type CheckError, complaintsIn, locatedErrorsIn, wasCut } from './read-errors.ts'

type Side = 'base' | 'next'

type Place = Placed['now'] & { file: string | null }

interface Placed {
  error: CheckError
  /** The same on both sides: the file, and in it the old number of a kept line, or the hunk. */
  file: string | null
  spot: string
  onChangedLine: boolean
  /** The lines of the new text that it is on, or that took its line's place. */
  now: { from: number; to: number }
  /** The text of its line, in a file that the step edits. */
  source: string | null
}

function placer(step: readonly FileEdit[], side: Side): (error: CheckError) => Placed {
  const files = foldRenames(step).map((edit) => {
    let read: { hunks: ReturnType<typeof hunksOf>; lines: string[] } | undefined
    return {
      path: edit.path,
      name: side === 'base' ? (edit.renamedFrom ?? edit.path) : edit.path,
      read: () => (read ??= { hunks: hunksOf(edit), lines: textIn(edit[side]).split('\n') }),
    }
  })
  return (error) => {
    const { file, line } = error
    const edited =
      file && (files.find(({ name }) => name === file) ?? files.find(({ name }) => isAbout({ file }, name)))
    if (!edited || line === null)
      return {
        error,
        file: edited ? edited.path : file,
        spot: `${line}`,
        onChangedLine: !!edited,
        now: { from: line ?? 1, to: line ?? Infinity },
        source: null,
      }
    const { hunks, lines } = edited.read()
    const known = { error, file: edited.path, source: lines[line - 1]?.trim() ?? null }
    let shift = 0
    for (const [index, hunk] of hunks.entries()) {
      const [start, length] =
        side === 'base' ? [hunk.oldStart, hunk.oldLines] : [hunk.newStart, hunk.newLines]
      if (line < start) break
      if (line < start + length)
        return {
          ...known,
          spot: `hunk ${index}`,
          onChangedLine: true,
          now: { from: hunk.newStart, to: hunk.newStart + hunk.newLines - 1 },
        }
      shift += hunk.newLines - hunk.oldLines
    }
    const [old, now] = side === 'base' ? [line, line + shift] : [line - shift, line]
    return { ...known, spot: `${old}`, onChangedLine: false, now: { from: now, to: now } }
  }
}

const wording = ({ error }: Placed) => error.message.replace(/(?<![A-Za-z\d])\d+/g, '#')
const ruleOf = ({ error }: Placed) =>
  /\b[A-Z]+\d+\b|\[[\w-]+\]$|\([\w/-]+\)|\S+[/-]\S+$/.exec(error.message)?.[0]

/** What makes two errors one, surest first. A falsy key matches nothing. */
const identities: ((each: Placed) => unknown)[] = [
  (each) => [each.file, each.spot, wording(each)],
  // Its line was moved, perhaps to another file.
  (each) => each.source && [each.source, wording(each)],
  // A message may spell out a type that the step changed.
  (each) => !each.onChangedLine && ruleOf(each) && [each.file, each.spot, ruleOf(each)],
  // In a file that the step did not edit, lines move only if it is generated.
  (each) => each.source === null && [each.file, wording(each)],
]

function unmatched(before: Placed[], after: Placed[]): { gained: Placed[]; lost: Placed[] } {
  let [lost, gained] = [before, after]
  for (const identity of identities) {
    const keyOf = (each: Placed) => JSON.stringify(identity(each) || null)
    const waiting = Map.groupBy(lost, keyOf)
    gained = gained.filter((each) => keyOf(each) === 'null' || !waiting.get(keyOf(each))?.pop())
    lost = [...waiting.values()].flat()
  }
  return { gained, lost }
}

function errorsOf(before: CheckResult, after: CheckResult): [CheckError[], CheckError[]] {
  const both = (read: (output: string) => CheckError[]): [CheckError[], CheckError[]] => [
    before.outcome === 'passed' ? [] : read(before.output),
    after.outcome === 'passed' ? [] : read(after.output),
  ]
  // What tests print is theirs, so there only a linter's or a compiler's own forms are read.
  const readers = [
    locatedErrorsIn,
    ...(after.kind === 'test' ? [] : [(output: string) => locatedErrorsIn(output, true), complaintsIn]),
  ]
  return readers.map(both).find((errors) => errors.flat().length > 0) ?? [[], []]
}

const stopsTheTool = /\bTS1\d{3}\b|pars(e|ing) error|syntax ?error|invalid.syntax|\[syntax\]/i

/** Files are named as the step names them, where it edits them. */
export function compareErrors(
  before: CheckResult,
  after: CheckResult,
  step: readonly FileEdit[],
): { gained: CheckError[]; ended: Place[] } {
  const [old, now] = errorsOf(before, after)
  const { gained, lost } = unmatched(old.map(placer(step, 'base')), now.map(placer(step, 'next')))
  // An error may have been there unseen: behind a syntax error, in output that was cut, or in a later tool of a chain.
  const wereUnseen =
    lost.some(({ error }) => stopsTheTool.test(error.message)) ||
    wasCut(before.output) ||
    (after.kind === 'lint' &&
      old.length > 0 &&
      lost.length === old.length &&
      gained.every(({ source }) => source === null))
  const named = ({ error: { line, message }, file }: Placed) => ({ file, line, message })
  return {
    gained: gained.filter(({ onChangedLine }) => onChangedLine || !wereUnseen).map(named),
    ended: lost.map(({ file, now }) => ({ file, ...now })),
  }
}

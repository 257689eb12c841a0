import { structuredPatch } from 'diff'
import type { TestResult } from '../../core/check.ts'
import { isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { TestRewrite } from '../../core/evidence.ts'
import { comesFrom, stemOf } from './ownership.ts'
import { textIn } from './split-step.ts'
import type { TestEdits } from './test-edits.ts'

const MOST_LINES = 60
const LONGEST_LINE = 300

function hunksBetween(before: string, after: string) {
  const options = { context: 2, maxEditLength: 2000, stripTrailingCr: true }
  return (
    structuredPatch('', '', `${before.trimEnd()}\n`, `${after.trimEnd()}\n`, '', '', options)?.hunks ?? []
  )
}

function shown(hunks: { lines: string[] }[]): string {
  const lines = hunks.flatMap((hunk, at) => (at === 0 ? hunk.lines : [' …', ...hunk.lines]))
  const cut = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), ' …'] : lines
  return cut.map((line) => line.slice(0, LONGEST_LINE)).join('\n')
}

/** The edit that rewrote a test: to the case itself, or else to the nearest file that it may read. */
export function rewriteDiff(test: TestResult, edits: TestEdits): Pick<TestRewrite, 'path' | 'diff'> {
  const { before, after } = edits.pairOf(test, 'after') ?? {}
  if (before && after && before.body.join() !== after.body.join())
    return { path: after.path, diff: shown(hunksBetween(before.text, after.text)) }
  const named = edits.support.filter(({ path }) => stemOf(path) === stemOf(test.file ?? ''))
  const own = edits.split.testFiles.filter(({ path }) => comesFrom(test, path))
  const edit = [...named, ...own, ...edits.changedSettings, ...edits.support].find(
    (each) => !isBinaryEdit(each),
  )
  if (!edit) return { path: test.file, diff: '' }
  const lines = textIn(edit.next).split('\n')
  const hunks = hunksBetween(textIn(edit.base), textIn(edit.next))
  // A snapshot file has an entry for each test, under the test's name.
  const entryOf = (line: number) =>
    lines.slice(0, line + 1).findLast((text) => /^(exports\[|# name: )/.test(text))
  const ownEntries = hunks.filter(({ newStart }) =>
    entryOf(newStart)?.includes(test.name.split(' > ').at(-1)!),
  )
  return { path: edit.path, diff: shown(ownEntries.length > 0 ? ownEntries : hunks) }
}

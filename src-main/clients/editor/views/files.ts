import { sha256, textOf } from '../../../core/bytes.ts'
import type { Change, FileDiff, FileSummary } from '../../../core/change.ts'
import { lineMarks } from '../../../core/line-marks.ts'
import { decodeRevision } from '../../../core/revision.ts'
import type { Output } from '../../../host/use-cases.ts'
import type { ChangedFile, FileMarks, FileSides } from '../contract.ts'
import { behaviourMarks } from './behaviour.ts'

const whyHidden = { binary: 'It is a binary file.', oversized: 'It is too large to show.' }

export const fileView = ({ path, kind, renamedFrom, added, removed }: FileSummary): ChangedFile => ({
  path,
  kind,
  renamedFrom: renamedFrom ?? null,
  added,
  removed,
})

export const sidesView = (file: FileDiff): FileSides => ({
  ...fileView(file),
  before: file.before,
  after: file.after,
  whyHidden: file.hidden && whyHidden[file.hidden],
})

/** Only a digest of the revision's bytes is given out, since they may hold secrets. */
export function marksOf({ evidence }: Change, revision: Output<'change.revision'>): FileMarks[] {
  if (!evidence) return []
  const { verdict } = evidence
  return decodeRevision(revision).edits.flatMap(({ path, next }) => {
    if (!next) return []
    const text = textOf(next)
      .replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n')
    const survived = new Set(
      verdict.mutants?.survived.flatMap((each) => (each.path === path ? each.line : [])),
    )
    const marks = lineMarks(verdict, path, text.split('\n').length).map(
      ({ line, state, notes }): FileMarks['marks'][number] => ({
        line,
        kind: state !== 'unchecked' ? state : survived.has(line) ? 'unnoticed' : 'run',
        text: notes.join('\n'),
      }),
    )
    marks.push(...behaviourMarks(verdict, path))
    return marks.length > 0 ? [{ path, textDigest: sha256(text), marks }] : []
  })
}

// Says which commit, and which lines, a narrowed culprit comes to.
import { textOf } from '../../core/bytes.ts'
import { fromByteString, linesIn } from '../../core/edits/byte-lines.ts'
import type { Regression } from '../../core/regression.ts'
import type { Step } from './trace.ts'
import type { Hunk } from './undo/hunks.worker.ts'
import { rangeOf } from './undo/undo.ts'
import type { Versions } from './versions.ts'

/** Whether the step took out a line that the hunk takes out or, for a hunk that only adds, put one in. */
async function made(versions: Versions, { commit, parent }: Step, { atTheTime, removed, added }: Hunk) {
  const sides = [await versions.at(parent), await versions.at(commit?.id ?? null)]
  const [before = [], after = []] = await Promise.all(
    sides.map(async (files) =>
      linesIn((files && (await versions.read(files, atTheTime.path)))?.bytes ?? null),
    ),
  )
  const gain = (line: string) =>
    after.filter((each) => each === line).length - before.filter((each) => each === line).length
  return removed.length > 0 ? removed.some((line) => gain(line) < 0) : added.some((line) => gain(line) > 0)
}

/** Among steps between which no test runs, the hunks tell which is at fault. */
export async function blame(
  versions: Versions,
  steps: readonly Step[],
  hunks: readonly Hunk[],
): Promise<Pick<Regression, 'commit' | 'orLater' | 'hunks'>> {
  const makers: Step[] = []
  for (const hunk of steps.length > 1 ? hunks : [])
    for (const step of steps) if (await made(versions, step, hunk)) makers.push(step)
  const { commit } = steps.findLast((step) => makers.includes(step)) ?? steps.at(-1)!
  return {
    commit: commit && { id: commit.id, subject: commit.subject, author: commit.author, date: commit.date },
    orLater: makers.length > 0 ? 0 : steps.length - 1,
    hunks: hunks.flatMap(({ today }) => (today ? rangeOf(today) : [])),
  }
}

/** The hunks as they were made, to read. */
export function diffOf(hunks: readonly Hunk[]): string {
  const marked = (mark: string, lines: string[]) =>
    lines.map((line) => mark + textOf(fromByteString(line)).trimEnd())
  return hunks
    .flatMap(({ atTheTime, today, removed, added }) => [
      `--- ${(today ?? atTheTime).path}`,
      ...marked('-', removed),
      ...marked('+', added),
    ])
    .join('\n')
}

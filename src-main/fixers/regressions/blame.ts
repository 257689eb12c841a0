// Says which commit, and which lines, a narrowed culprit comes to.
import { textOf } from '../../core/bytes.ts'
import { fromByteString, linesIn } from '../../core/edits/byte-lines.ts'
import type { Step } from './trace.ts'
import type { Hunk } from './undo/hunks.worker.ts'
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

/** The steps that had a hand in these hunks. */
export async function makersOf(versions: Versions, steps: readonly Step[], hunks: readonly Hunk[]) {
  const makers = new Set<Step>()
  for (const step of steps) for (const hunk of hunks) if (await made(versions, step, hunk)) makers.add(step)
  return [...makers]
}

/** Among steps between which no test runs, the hunks tell which is at fault. */
export async function blame(versions: Versions, steps: readonly Step[], hunks: readonly Hunk[]) {
  const first = steps.length > 1 ? (await makersOf(versions, steps, hunks)).at(-1) : undefined
  return { commit: (first ?? steps.at(-1)!).commit, orLater: first ? 0 : steps.length - 1 }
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

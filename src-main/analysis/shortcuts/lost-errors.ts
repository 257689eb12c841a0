// Code that has fewer ways to fail than it had, with no handler to show for it.
import { type EditedFile, type Version, withOldLines } from './edited-file.ts'
import type { Suspect } from './suspect.ts'

const passesOn =
  /\b(throw|raise|panic!?|reject|assert\w*!?|bail!)[ (]|^\s*raise$|\breturn\b.*\b(err|Err\w*|errors\.New|fmt\.Errorf|failf)\b(?! *[!=]=)|\)\?[;.]|\.(unwrap|expect)\(|\b(cb|callback|next|done)\(err|raise_for_status|check=True/
const turnsAway =
  /errors\s*=\s*["'](ignore|replace)|ignore_errors\s*=\s*True|(filterwarnings|simplefilter)\(\s*["']ignore|\.(on|once)\(\s*["'](error|uncaughtException|unhandledRejection)["'],[^{]*\{\s*\}|\.then\(.*,\s*(\(\w*\)|\w+) => (\{\s*\}|\w+|\[\])\)|return_exceptions=True|\berr = nil\b/
const isPlaceholder = /todo|implemented/i

/** A longer edit is a rewrite, and the tests would miss it for other reasons. */
const MOST_LINES = 12

function waysToFail({ lines }: Version, first = 1, count = lines.length): number {
  const code = lines
    .slice(first - 1, first - 1 + count)
    .filter((line) => !/^\s*(\/\/|#|\*)/.test(line) && !isPlaceholder.test(line))
  return (
    code.filter((line) => passesOn.test(line)).length - code.filter((line) => turnsAway.test(line)).length
  )
}

/** An error that the code raised whatever its input was a fault, and no check. */
function wasConditional({ before }: EditedFile, first: number, count: number): boolean {
  const lines = before.lines.slice(Math.max(0, first - 3), first - 1 + count)
  return lines.some((line) =>
    /\b(if|else|elif|case|default|catch|except|assert\w*)\b|\)\?|unwrap|=True/.test(line),
  )
}

export function lostErrors(files: EditedFile[]): Suspect[] {
  const lost = files.reduce((sum, { before, after }) => sum + waysToFail(before) - waysToFail(after), 0)
  if (lost <= 0) return []
  return files.flatMap((file) =>
    file.hunks.flatMap((hunk): Suspect[] => {
      const { oldStart, oldLines, newStart, newLines } = hunk
      const [had, has] = [
        waysToFail(file.before, oldStart, oldLines),
        waysToFail(file.after, newStart, newLines),
      ]
      if (had <= has || newLines > Math.min(MOST_LINES, oldLines + 2) || !file.after.text) return []
      if (has >= 0 && !wasConditional(file, oldStart, oldLines)) return []
      const reason = 'It drops an error that the old code passed on.'
      const line = Math.max(1, Math.min(newStart, file.after.lines.length))
      return [
        {
          kind: 'swallowed-error',
          path: file.path,
          line,
          reason,
          when: 'a-failing-test-needs-it',
          undo: withOldLines(file, hunk),
        },
      ]
    }),
  )
}

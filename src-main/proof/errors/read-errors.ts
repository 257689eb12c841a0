// The errors in what a linter, a type checker or a build printed, whichever it is.

export interface CheckError {
  /** As printed, which in a monorepo may be from the package's folder. null when none is named. */
  file: string | null
  line: number | null
  message: string
}

interface Report extends CheckError {
  isWarning: boolean
  column: number | null
  /** The message as it was printed, and the lines under it, up to the next report. */
  text: string
  detail: string[]
}

const MOST_DETAIL_LINES = 200

const FILE = String.raw`(?<file>(?:[A-Z]:)?[^\s:()[\]"'│|]*[^\s:()[\]"'│|\d]\.[A-Za-z]\w*|(?:[\w@./ $+\u00a1-\u1fff\u3040-\ud7ff-]|\[+[\w.-]+\]+|\([\w.-]+\)(?=/))+\.[A-Za-z]\w*)`
const PREFIX = String.raw`^\s*(?:\S+ \S+: |[\w@/.-]+:[\w:-]+: |\[(?<level>ERROR|WARN(?:ING)?)\] |(?<letter>[ew]): (?:file://)?|vet: )?`

/** The place comes first, as in `a.ts(1,2): error`, `a.py:1:2: E501`, `a.py:1: error` and `A.java:[1,2]`. */
const onOneLine = new RegExp(
  String.raw`${PREFIX}${FILE}(?:\((?<a>\d+),(?<columnA>\d+)\):|:\[(?<b>\d+)(?:,\d+)?\]|:(?<c>\d+):(?<column>\d+)(?::\d+:\d+)?(?::| -)?|:(?<d>\d+):(?= +(?:error|warning|[A-Z]+\d+)\b)|: line (?<e>\d+), col \d+,) +(?<message>\S.*)`,
)
/** The place comes under the message, after an arrow or a corner, or alone. */
const underMessage = new RegExp(
  String.raw`^\s*(?:--> |(?:╭─|,-)\[|(?=\s\S+:\d+:\d+:$))\s*${FILE}:(?<line>\d+):(?<column>\d+)[\]:]?$`,
)
const headline = /^\s*(?:(?:error|warning)(?:\[[\w-]+\])?: |[A-Z]+\d+ |[a-z-]+: |[×x⚠!✘▲] )/
const heading = new RegExp(`^${FILE}$`)
const underHeading = /^\s+(?:[✖⚠] +)?(?<line>\d+):(?<column>\d+)\s+(?<message>\S.*)/
const aboutWholeFile = new RegExp(
  String.raw`^(?:\[warn\] |[wW]ould reformat:? |Diff in |ERROR: (?=.* Imports are))${FILE}(?=$|:\d| at line| Imports)`,
)

const saysWarning = /^\s*(warn(ing)?|note|info(rmation)?|help|hint)\b|^\s*[⚠!▲]/i
const tidy = (text: string) =>
  text
    .replace(/[━─]+|\[\*\]/g, '')
    .replace(/\s+/g, ' ')
    .trim()

function reportsIn(lines: string[]): Report[] {
  const reports: Report[] = []
  let [file, lastHeadline]: (string | null)[] = [null, null]
  let groups: Record<string, string | undefined> | undefined
  const add = (
    path: string,
    line: string | undefined,
    message: string,
    isWarning = saysWarning.test(message),
  ) =>
    reports.push({
      file: path.trim().replaceAll('\\', '/').replace(/^\.\//, ''),
      line: line ? Number(line) : null,
      message: tidy(message),
      isWarning,
      column: Number(groups?.column ?? groups?.columnA) || null,
      text: message.trim(),
      detail: [],
    })
  for (const text of lines) {
    if ((groups = underMessage.exec(text)?.groups)) {
      if (lastHeadline) add(groups.file!, groups.line, lastHeadline)
      lastHeadline = null
    } else if ((groups = aboutWholeFile.exec(text)?.groups)) add(groups.file!, undefined, 'is not formatted')
    else if (!/^\s*(at|❯) /.test(text) && (groups = onOneLine.exec(text)?.groups)) {
      const { a, b, c, d, e, level, letter, message = '' } = groups
      add(
        groups.file!,
        a ?? b ?? c ?? d ?? e,
        message,
        /^w/i.test(level ?? letter ?? '') || saysWarning.test(message),
      )
    } else if (file && (groups = underHeading.exec(text)?.groups))
      add(file, groups.line, groups.message!, text.includes('⚠') || saysWarning.test(groups.message!))
    else {
      if (heading.test(text.trim())) file = text.trim()
      else if (headline.test(text)) lastHeadline = text
      const detail = reports.at(-1)?.detail
      if (detail && detail.length < MOST_DETAIL_LINES) detail.push(text)
    }
  }
  return reports
}

const linesOf = (output: string) => output.split('\n').map((line) => line.trimEnd().slice(0, 1000))

/** Every report in a form that is known, warnings included. */
export const diagnosesIn = (output: string): Report[] => reportsIn(linesOf(output))

export const wasCut = (output: string): boolean => /^… [\d,]+ characters left out …$/m.test(output)

/** Those in a form that is known. Warnings count only where nothing else is reported, as when they fail a check. */
export function locatedErrorsIn(output: string, withWarnings = false): CheckError[] {
  const distinct = new Map(
    diagnosesIn(output).map(({ file, line, message, isWarning }) => [
      JSON.stringify([file, line, message]),
      { file, line, message, isWarning },
    ]),
  )
  return [...distinct.values()].filter(({ isWarning }) => withWarnings || !isWarning)
}

const sumsUp =
  /^(npm|yarn|pnpm|make(\[\d+\])?:|>|\$)\s|ELIFECYCLE|^\W*(found |total:? )?\d+ (error|problem|issue|warning|file)|\b\d+(\.\d+)? ?m?s\b|^\s+at |\.log\b/i
const namesFile = /(?<file>[\w@./-]*[\w-]\.[A-Za-z]\w*)(?:(?::|, line |\()(?<line>\d+))?/

/** For a tool whose form is not known: each line that says that something is wrong, or starts with a file. */
export function complaintsIn(output: string): CheckError[] {
  return linesOf(output).flatMap((text) => {
    const place = namesFile.exec(text)
    const complains =
      /error|\bfail|\binvalid\b|\bcannot\b|✖|✗/i.test(text) ||
      (place?.index === 0 && !/\b(ok|passed|clean)\b/i.test(text))
    if (!complains || sumsUp.test(text)) return []
    const { file, line } = place?.groups ?? {}
    const message = tidy(place?.index === 0 ? text.slice(place[0].length).replace(/^[\d,:)]*/, '') : text)
    return [{ file: file?.replace(/^\.\//, '') ?? null, line: line ? Number(line) : null, message }]
  })
}

import { canonicalJson, sameBytes, sha256 } from '../bytes.ts'
import { alignLines, type Replacement } from '../edits/align-lines.ts'
import { isBinary, linesIn } from '../edits/byte-lines.ts'
import { hashOf } from '../revision.ts'

/** One file's edit as git stores it. A renamed file is one edit, with its old content as `before`. */
export interface StoredEdit {
  path: string
  from: string | null
  before: Uint8Array | null
  after: Uint8Array | null
  /** null unless the edit creates the file or switches its executable bit. */
  executable: boolean | null
}

/** Lines hold no NUL, so these stand for the two ends of a file. */
const [START, END] = ['\0\n', '\0']

/** Gives the old lines of a hunk with as many neighbours as make them occur once, and at least one on each side. */
function placesIn(lines: string[]): (hunk: Replacement) => [above: string, removed: string, below: string] {
  // A last line with no line end must not run into the marker.
  const padded = [START, ...lines.map((line) => (line.endsWith('\n') ? line : `${line}\0\n`)), END]
  const positions = Map.groupBy(padded.keys(), (index) => padded[index])
  const occursOnce = (from: number, to: number) => {
    const window = padded.slice(from, to)
    const rarest = window
      .map((line, offset) => ({ offset, found: positions.get(line)! }))
      .reduce((a, b) => (b.found.length < a.found.length ? b : a))
    const repeats = (at: number) => at !== from && window.every((line, index) => padded[at + index] === line)
    return !rarest.found.some((at) => repeats(at - rarest.offset))
  }
  return ({ start, end }) => {
    for (let reach = 1; ; reach += Math.ceil(reach / 4)) {
      const [from, to] = [Math.max(0, start + 1 - reach), end + 1 + reach]
      if (!occursOnce(from, to)) continue
      const part = (first: number, last: number) => padded.slice(first, last).join('')
      return [part(from, start + 1), part(start + 1, end + 1), part(end + 1, to)]
    }
  }
}

function contentOf({ before, after }: StoredEdit): unknown {
  if (sameBytes(before, after)) return []
  if (!before || !after || isBinary(before) || isBinary(after))
    return { before: hashOf(before), after: hashOf(after) }
  const [old, lines] = [linesIn(before), linesIn(after)]
  const placeOf = placesIn(old)
  return alignLines(old, lines).map((hunk) =>
    sha256(canonicalJson([...placeOf(hunk), lines.slice(hunk.newStart, hunk.newEnd).join('')])),
  )
}

/**
 * The same for the same edits in the same places, whatever else the files hold. Unlike git's patch id, it counts
 * white space, and an edit can't be moved to another place that looks alike.
 */
export function editDigest(edits: StoredEdit[]): string {
  const files = edits
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map((edit) => [edit.path, edit.from, edit.executable, contentOf(edit)])
  return sha256(canonicalJson(['countersign-edits/1', files]))
}

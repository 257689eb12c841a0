import { sameBytes, sha256, textOf } from '../bytes.ts'
import { type FileEdit, isExecutable } from '../revision.ts'
import { alignLines, type Replacement } from './align-lines.ts'
import { fromByteString, hasCrlf, isBinary, linesIn, withLineEnds } from './byte-lines.ts'
import { mergeBytes } from './merge.ts'

export interface SignedEdit {
  changeId: string
  edit: FileEdit
}

/** Something in a file that no signed edit accounts for. `line` counts in the file as it ends up. */
export interface Uncovered {
  path: string
  line: number | null
  problem: string
}

export interface Coverage {
  /** The changes whose edits make the file, or come closest to it. */
  changeIds: string[]
  uncovered: Uncovered[]
}

interface Version {
  bytes: Uint8Array | null
  executable: boolean
}

type Step = Version & { changeIds: string[]; distance: number }

/** How many versions in a row may bring the search no closer before it gives up. */
const PATIENCE = 60

/** The version with the edit merged in, as applying it would; null if it does not fit. */
function withEdit(version: Version, { base, next, baseMode, mode }: FileEdit): Version | null {
  const setsMode = base === null || isExecutable(mode) !== isExecutable(baseMode)
  const executable = next !== null && (setsMode ? isExecutable(mode) : version.executable)
  if (sameBytes(version.bytes, base)) return { bytes: next, executable }
  const bytes = base && next && version.bytes && mergeBytes(base, version.bytes, next)
  return bytes && { bytes, executable }
}

function distance(from: Version, to: Version): number {
  const spans = alignLines(linesIn(from.bytes), linesIn(to.bytes))
  const differing = spans.reduce((sum, span) => sum + span.end - span.start + span.newEnd - span.newStart, 0)
  return (
    differing +
    Number((from.bytes === null) !== (to.bytes === null)) +
    Number(from.executable !== to.executable)
  )
}

/** Tries the edits in their order, then best first: one may build on another, and so come no closer by itself. */
function closest(start: Version, goal: Version, signed: SignedEdit[]): Step {
  const keyOf = ({ bytes, executable }: Version) => `${bytes && sha256(bytes)} ${executable}`
  let best: Step = { ...start, changeIds: [], distance: distance(start, goal) }
  let fruitless = 0
  const open = [best]
  const seen = new Set([keyOf(start)])

  function advance(from: Step, { changeId, edit }: SignedEdit): Step {
    const version = from.changeIds.includes(changeId) ? null : withEdit(from, edit)
    if (!version || seen.has(keyOf(version))) return from
    seen.add(keyOf(version))
    const step = { ...version, changeIds: [...from.changeIds, changeId], distance: distance(version, goal) }
    open.push(step)
    if (step.distance < best.distance) [best, fruitless] = [step, 0]
    return step
  }

  signed.reduce(advance, best)
  while (best.distance > 0 && fruitless++ < PATIENCE) {
    const from = open.sort((a, b) => a.distance - b.distance).shift()
    if (!from) break
    open.length = Math.min(open.length, PATIENCE)
    for (const each of signed) advance(from, each)
  }
  return best
}

function differences(path: string, signed: Version, actual: Version): Uncovered[] {
  const whole = (problem: string) => [{ path, line: null, problem }]
  if (actual.bytes === null) return signed.bytes === null ? [] : whole('the file is deleted')
  const mode = signed.executable === actual.executable ? [] : whole('its executable bit is switched')
  if (sameBytes(signed.bytes, actual.bytes)) return mode
  if (isBinary(signed.bytes) || isBinary(actual.bytes))
    return [...mode, ...whole('its binary content differs')]
  if (signed.bytes === null && actual.bytes.length === 0) return whole('an empty file is added')
  const [before, after] = [linesIn(signed.bytes), linesIn(actual.bytes)]
  const quote = (text: string) => textOf(fromByteString(text)).replace(/\n$/, '')
  const ofSpan = ({ start, end, newStart, newEnd }: Replacement) => [
    ...before.slice(start, end).map((text) => ({ path, line: newStart + 1, problem: `-${quote(text)}` })),
    ...after
      .slice(newStart, newEnd)
      .map((text, index) => ({ path, line: newStart + index + 1, problem: `+${quote(text)}` })),
  ]
  return [...mode, ...alignLines(before, after).flatMap(ofSpan)]
}

/** Looks for signed edits, each used once, that turn a file's `base` into exactly its `next`. */
export function coverEdit({ path, base, next, baseMode, mode }: FileEdit, signed: SignedEdit[]): Coverage {
  // With core.autocrlf, what was signed has CRLF, and what git stores has LF.
  const asStored =
    hasCrlf(base) || hasCrlf(next)
      ? signed
      : signed.map(({ changeId, edit }) => ({
          changeId,
          edit: { ...edit, base: withLineEnds(edit.base, '\n'), next: withLineEnds(edit.next, '\n') },
        }))
  const goal = { bytes: next, executable: next !== null && isExecutable(mode) }
  const found = closest({ bytes: base, executable: base !== null && isExecutable(baseMode) }, goal, asStored)
  return { changeIds: found.changeIds, uncovered: differences(path, found, goal) }
}

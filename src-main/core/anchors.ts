// Finds a line again after its file has been edited, and tells it from lines that read the same.
import { crc32 } from 'node:zlib'

const NEIGHBOURS = 3
const SCOPES = 4

/** Checksums of a line and of those round it. `scopes` are the lines that it is indented under, innermost first. */
interface Setting {
  text: number
  scopes: number[]
  before: number[]
  after: number[]
}

export interface Anchor extends Setting {
  /** It was this one, from 0, of so many equal lines. */
  nth: number
  of: number
  /** How like it the closest of the others was. */
  rival: number
}

const shared = (a: number[], b: number[]) => a.filter((each) => b.includes(each)).length
const sameLead = (a: number[], b: number[]) => {
  const differs = a.findIndex((each, index) => each !== b[index])
  return differs < 0 ? a.length : differs
}

/** Being in the same function outweighs any neighbours, since new code often lands right beside old. */
function likeness(a: Setting, b: Setting): number {
  const sides = ['before', 'after'] as const
  const neighbours = sides.reduce(
    (sum, side) => sum + shared(a[side], b[side]) + sameLead(a[side], b[side]),
    0,
  )
  const sameScopes = a.scopes.join() === b.scopes.join() ? 1 : 0
  return neighbours + (4 * NEIGHBOURS + 1) * (sameScopes + shared(a.scopes, b.scopes))
}

/** A function keeps its name when its parameters change. */
const nameIn = (header: string) => /^[^(]*\w(?=\s*[(=])/.exec(header.slice(0, 200))?.[0] ?? header

function settingsOf(lines: readonly string[]): Setting[] {
  const texts = lines.map((line) => crc32(line.trim()))
  // Blank lines and brackets are everywhere, so they tell nothing.
  const telling = lines.map((line) => /[\p{L}\p{N}]/u.test(line))
  const told = texts.filter((_, index) => telling[index])
  const open: { indent: number; name: number }[] = []
  let at = 0
  return lines.map((line, index) => {
    const indent = line.search(/\S/)
    while (telling[index] && (open.at(-1)?.indent ?? -1) >= indent) open.pop()
    const scopes = open
      .slice(-SCOPES)
      .map(({ name }) => name)
      .toReversed()
    const before = told.slice(Math.max(0, at - NEIGHBOURS), at).toReversed()
    if (telling[index]) {
      open.push({ indent, name: crc32(nameIn(line.trim())) })
      at++
    }
    return { text: texts[index]!, scopes, before, after: told.slice(at, at + NEIGHBOURS) }
  })
}

/** A file's text, ready to make and find anchors in. Lines count from 1. */
export class AnchoredText {
  readonly lines: string[]
  readonly #settings: Setting[]
  readonly #linesByText: Map<number, number[]>

  constructor(text: string) {
    this.lines = text.split(/\r?\n/)
    this.#settings = settingsOf(this.lines)
    this.#linesByText = Map.groupBy(
      this.lines.map((_, index) => index + 1),
      (line) => this.#at(line).text,
    )
  }

  anchorAt(line: number): Anchor | null {
    const setting = this.#settings[line - 1]
    if (!setting) return null
    const equal = this.#linesByText.get(setting.text) ?? []
    const rival = equal.reduce(
      (most, other) => (other === line ? most : Math.max(most, likeness(setting, this.#at(other)))),
      0,
    )
    return { ...setting, nth: equal.indexOf(line), of: equal.length, rival }
  }

  /** null if the line is gone, or can't be told from an equal one. */
  find(anchor: Anchor): number | null {
    const equal = this.#linesByText.get(anchor.text) ?? []
    const { lines, score } = this.#likest(anchor, equal)
    // Where one of several went, what is left must be more than a look-alike.
    if (score <= (equal.length < anchor.of ? anchor.rival : 0)) return null
    if (lines.length === 1) return lines[0]!
    return (equal.length === anchor.of && lines.find((line) => line === equal[anchor.nth])) || null
  }

  /** Where a line that is gone would be. It was at `line`. */
  nearest(anchor: Anchor, line: number): number {
    const { lines } = this.#likest(
      anchor,
      this.lines.map((_, index) => index + 1),
    )
    return lines.reduce((best, other) => (Math.abs(other - line) < Math.abs(best - line) ? other : best))
  }

  #at(line: number): Setting {
    return this.#settings[line - 1]!
  }

  #likest(anchor: Anchor, among: number[]) {
    const scores = among.map((line) => likeness(anchor, this.#at(line)))
    const score = scores.reduce((most, each) => Math.max(most, each), 0)
    return { score, lines: among.filter((_, index) => scores[index] === score) }
  }
}

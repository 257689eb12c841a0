import { findingId } from '../../core/finding-id.ts'
import { confirmed, type Finding } from '../../core/finding.ts'
import { type FileView, splitLines, withLf } from './project-view.ts'

/** Models miscount by a line or two. */
const LINE_SLACK = 3

type Claim = Pick<Finding, 'rule' | 'category' | 'severity' | 'message' | 'why' | 'source' | 'unconfirmed'>

const quotedLines = (quote: string) =>
  splitLines(withLf(quote).trim()).map((line) => line.replace(/^\d+\| ?/, '').trim())

/** Where a quote starts in a file, as line numbers. Indentation and copied line numbers do not matter. */
export function linesQuoted(text: string, quote: string): number[] {
  const wanted = quotedLines(quote)
  const lines = splitLines(text)
  const matchesAt = (index: number) => wanted.every((part, offset) => lines[index + offset]?.includes(part))
  return wanted[0] ? lines.flatMap((_, index) => (matchesAt(index) ? [index + 1] : [])) : []
}

/** The place that a report means, or null when its quote is not there. */
export function placeOf(places: readonly number[], stated: number | undefined): number | null {
  if (stated === undefined) return places.length === 1 ? (places[0] ?? null) : null
  const distance = (line: number) => Math.abs(line - stated)
  return (
    places.filter((line) => distance(line) <= LINE_SLACK).toSorted((a, b) => distance(a) - distance(b))[0] ??
    null
  )
}

export function findingAt({ path, text }: FileView, line: number, quote: string, claim: Claim): Finding {
  const lines = splitLines(text)
  const wanted = quotedLines(quote)
  const [first = '', last = first] = [wanted[0], wanted.at(-1)]
  const lineText = lines[line - 1] ?? ''
  const endLine = line + wanted.length - 1
  const occurrence = lines.slice(0, line - 1).filter((other) => other.trim() === lineText.trim()).length
  return {
    id: findingId(path, claim.rule, lineText, occurrence),
    path,
    line,
    column: lineText.indexOf(first) + 1,
    endLine,
    endColumn: (lines[endLine - 1] ?? '').indexOf(last) + last.length + 1,
    ...claim,
  }
}

/** A run's findings: those that were known before the agent started, and the model's own. */
export class FindingLog {
  /** The tests that were seen to fail on code with no open fix. */
  readonly reproductions = new Set<string>()
  readonly #all: Map<string, Finding>
  readonly #reported = new Map<string, Finding>()
  readonly #closed: Set<string>
  readonly #onFinding: (finding: Finding) => void

  constructor(
    onFinding: (finding: Finding) => void,
    known: readonly Finding[] = [],
    dismissedIds: string[] = [],
  ) {
    this.#all = new Map(known.map((finding) => [finding.id, finding]))
    this.#closed = new Set(dismissedIds)
    this.#onFinding = onFinding
  }

  add(finding: Finding): void {
    const known = this.#all.get(finding.id)
    const isNews = !known || (known.unconfirmed && !finding.unconfirmed)
    this.#reported.set(
      finding.id,
      isNews || finding.unconfirmed === known.unconfirmed ? finding : confirmed(finding),
    )
    if (!isNews) return
    this.#all.set(finding.id, finding)
    this.#onFinding({ ...finding })
  }

  reportedIn(path: string): Finding[] {
    return [...this.#reported.values()].filter((finding) => finding.path === path)
  }

  get open(): Finding[] {
    return [...this.#all.values()].filter(
      ({ id, changeId, dismissed }) => !changeId && !dismissed && !this.#closed.has(id),
    )
  }

  close(ids: readonly string[]): void {
    for (const id of ids) this.#closed.add(id)
  }
}

export const describeFinding = ({ path, line, severity, message }: Finding): string =>
  `- ${path}:${line} (${severity}) ${message}`

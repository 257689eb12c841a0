// Keeps findings, and their dismissals, on the right lines while the files change.
import { type Anchor, AnchoredText } from '../../core/anchors.ts'
import { sha256, textOf } from '../../core/bytes.ts'
import { findingId } from '../../core/finding-id.ts'
import type { Finding } from '../../core/finding.ts'
import { readProjectFile } from '../../project/files.ts'
import type { Db } from '../../store/store.ts'
import {
  dismissalsOf,
  type DismissedPlace,
  dismissedPlaces,
  setDismissedPlaces,
} from '../../store/workstation/dismissals.ts'
import type { WorkstationContext } from '../context.ts'

/** By finding id. */
export type Anchors = Record<string, Anchor>

async function anchoredFile(root: string, path: string): Promise<AnchoredText> {
  const bytes = await readProjectFile(root, path).catch(() => null)
  return new AnchoredText(bytes ? textOf(bytes) : '')
}

/** None for a broken test, whose id comes from the test and not from a line. */
export function placeOf({ path, rule, message, column, source }: Finding, anchor: Anchor | undefined) {
  return anchor && source !== 'tests' ? { path, rule, message, column, anchor } : undefined
}

export async function withDismissals(db: Db, projectId: string) {
  const dismissals = await dismissalsOf(db, projectId)
  return (findings: Finding[]): Finding[] =>
    findings.map(({ dismissed: _earlier, ...finding }) => {
      const dismissed = dismissals.get(finding.id)
      return dismissed ? { ...finding, dismissed } : finding
    })
}

/** The findings at the lines that they are on in the folder now. */
export async function atPresentLines(
  root: string,
  findings: Finding[],
  anchors: Anchors,
): Promise<Finding[]> {
  const moved = new Map<Finding, Finding>()
  const anchored = findings.filter(({ id }) => anchors[id])
  for (const [path, inFile] of Map.groupBy(anchored, (finding) => finding.path)) {
    const text = await anchoredFile(root, path)
    for (const finding of inFile) {
      const anchor = anchors[finding.id]!
      const found = text.find(anchor)
      const line = found ?? text.nearest(anchor, finding.line)
      const rest = found
        ? { endLine: finding.endLine + line - finding.line }
        : { endLine: line, gone: true as const }
      moved.set(finding, { ...finding, line, ...rest })
    }
  }
  return findings.map((finding) => moved.get(finding) ?? finding)
}

/** What a run knows of where its findings are. Each file is read once, as the run found it. */
export class FindingPlaces {
  readonly anchors: Anchors = {}
  readonly #context: WorkstationContext
  readonly #project: { id: string; path: string }
  readonly #texts = new Map<string, AnchoredText>()

  constructor(context: WorkstationContext, project: { id: string; path: string }) {
    this.#context = context
    this.#project = project
  }

  /** The ids that these findings must take, so that a dismissed one keeps its id and no other inherits it. */
  async newIds(findings: readonly Finding[]): Promise<Map<string, string>> {
    const places = await dismissedPlaces(this.#context.store.db, this.#project.id)
    const byPath = Map.groupBy(findings, ({ path }) => path)
    const ids = new Map<string, string>()
    for (const [id, place] of Object.entries(places)) {
      const rivals = byPath.get(place.path)?.filter((finding) => !ids.has(finding.id))
      const same = rivals && (await this.#findingAt(place, rivals))
      if (same) ids.set(same.id, id)
    }
    const taken = new Set([...Object.keys(places), ...findings.map(({ id }) => id)])
    for (const { id } of findings.filter((finding) => places[finding.id] && !ids.has(finding.id))) {
      let fresh = id
      while (taken.has(fresh)) fresh = sha256(fresh).slice(0, id.length)
      taken.add(fresh)
      ids.set(id, fresh)
    }
    for (const { id, path, line } of findings) {
      const anchor = (await this.#text(path)).anchorAt(line)
      if (anchor) this.anchors[ids.get(id) ?? id] = anchor
    }
    return ids
  }

  /** Gives a place to the dismissals that have none yet. */
  async pinDismissed(findings: readonly Finding[]): Promise<void> {
    const { store, write } = this.#context
    const places = await dismissedPlaces(store.db, this.#project.id)
    const loose = findings
      .filter(({ id, dismissed }) => dismissed && !places[id])
      .map((finding) => [finding.id, placeOf(finding, this.anchors[finding.id])] as const)
      .filter(([, place]) => place)
    if (loose.length > 0)
      await write(({ db }) => setDismissedPlaces(db, this.#project.id, Object.fromEntries(loose)))
  }

  /** The ids that dismissed findings would get if a model reported them again now. */
  async dismissedAsReported(): Promise<string[]> {
    const { db } = this.#context.store
    const places = await dismissedPlaces(db, this.#project.id)
    const ids = [...(await dismissalsOf(db, this.#project.id)).keys()].filter((id) => !places[id])
    for (const { path, rule, anchor } of Object.values(places)) {
      const text = await this.#text(path)
      const line = text.find(anchor)
      if (line) ids.push(findingId(path, rule, text.lines[line - 1]!, text.anchorAt(line)!.nth))
    }
    return ids
  }

  async #findingAt({ path, rule, message, column, anchor }: DismissedPlace, findings: Finding[]) {
    const line = (await this.#text(path)).find(anchor)
    const distance = (finding: Finding) =>
      (finding.message === message ? 0 : 1e6) + Math.abs(finding.column - column)
    return findings
      .filter((finding) => finding.line === line && finding.rule === rule)
      .toSorted((a, b) => distance(a) - distance(b))[0]
  }

  async #text(path: string): Promise<AnchoredText> {
    const text = this.#texts.get(path) ?? (await anchoredFile(this.#project.path, path))
    this.#texts.set(path, text)
    return text
  }
}

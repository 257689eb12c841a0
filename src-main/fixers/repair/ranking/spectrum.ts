import type { Suspect } from '../../../core/ports.ts'
import type { ProgramFile } from '../code/program.ts'
import { kindOf, probeOf, reachSighting, type ValueKind } from '../code/sighting.ts'
import type { ObservedTest } from '../testers/tester.ts'

/** A statement or branch that failing tests run. */
export interface Site {
  file: ProgramFile
  probe: number
  line: number
  /** From 0 to 1. */
  score: number
  inStack: boolean
}

export function kindsByProbe(tests: readonly ObservedTest[]): Map<number, Set<ValueKind>> {
  const kinds = new Map<number, Set<ValueKind>>()
  for (const seen of tally(tests).keys()) {
    kinds.set(probeOf(seen), (kinds.get(probeOf(seen)) ?? new Set<ValueKind>()).add(kindOf(seen)))
  }
  return kinds
}

function tally(tests: readonly ObservedTest[]): Map<number, number> {
  const counts = new Map<number, number>()
  for (const test of tests) for (const seen of test.seen) counts.set(seen, (counts.get(seen) ?? 0) + 1)
  return counts
}

/** The lines of a file that stack traces name, nearest the throw first. */
function stackLines(path: string, messages: readonly string[]): Map<number, number> {
  const depths = new Map<number, number>()
  for (const message of messages) {
    const frames = message.replaceAll('\\', '/').match(/^\s*at .*$|^.*:\d+$/gm) ?? []
    for (const [depth, frame] of frames.entries()) {
      const words = frame.replace(/[\s(]/g, '/')
      const line = Number.parseInt(
        words.split(`/${path}:`)[1] ?? words.split(`/${encodeURI(path)}:`)[1] ?? '',
      )
      if (line) depths.set(line, Math.min(depth, depths.get(line) ?? depth))
    }
  }
  return depths
}

/**
 * Ranks what `focus` ran. Ochiai is taken twice, over reaching a statement and over each kind of value seen
 * in it, so that a line stands out when it is only in failing tests that it meets a null or a NaN.
 */
export function rankSites(
  files: readonly ProgramFile[],
  tests: readonly ObservedTest[],
  focus: readonly ObservedTest[],
): Site[] {
  const failing = tests.filter((test) => !test.passed)
  const [inFailing, inAll] = [tally(failing), tally(tests)]
  const ochiai = (seen: number) =>
    (inFailing.get(seen) ?? 0) / Math.sqrt(failing.length * (inAll.get(seen) ?? 1))
  const sightings = Map.groupBy(tally(focus).keys(), probeOf)
  const blind = inFailing.size === 0
  const messages = focus.map((test) => test.message)

  const sites = files.flatMap((file) => {
    const depths = stackLines(file.syntax.path, messages)
    const oddest = new Map<number | undefined, number>()
    for (const [node, probe] of file.valueProbes) {
      const scores = sightings.get(probe)?.map(ochiai)
      if (scores)
        oddest.set(file.reachProbeOf(node), Math.max(oddest.get(file.reachProbeOf(node)) ?? 0, ...scores))
    }
    return file.probes.flatMap(({ role, node }, index): Site[] => {
      const probe = file.firstId + index
      if (role === 'value' || !(blind || sightings.has(probe))) return []
      const line = file.lineOf(node.start)
      const reach = blind ? 0.3 : ochiai(reachSighting(probe))
      const depth = depths.get(line)
      const spectrum = (reach + Math.max(reach, oddest.get(probe) ?? 0)) / 2
      const score = 0.75 * spectrum + (depth === undefined ? 0 : 0.25 / (1 + depth))
      return [{ file, probe, line, score, inStack: depth !== undefined }]
    })
  })
  return sites.sort((a, b) => b.score - a.score)
}

export function suspectsAmong(sites: readonly Site[], limit: number): Suspect[] {
  const byLine = Map.groupBy(sites, ({ file, line }) => `${file.syntax.path}:${line}`)
  return [...byLine.values()]
    .flatMap((group) => group.slice(0, 1))
    .slice(0, limit)
    .map(({ file, line, score }) => ({ path: file.syntax.path, line, score: Number(score.toFixed(3)) }))
}

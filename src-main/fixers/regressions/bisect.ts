// Which version to run next. Version 0 is the newest, and step i leads from version i + 1 to version i.

/** What a test did on one version. `unknown` is no result at all, as when the code does not build. */
export interface Sighting {
  status: 'passed' | 'failed' | 'unknown'
  /** The same for two versions on which the same test fails alike. */
  way: string
}

type Seen = ReadonlyMap<number, Sighting>
type Gap = [newer: number, older: number]

/** A test may have passed wherever its failure changes. Only the newest such places are looked into. */
const CHANGES_FOLLOWED = 2

const sum = (weights: readonly number[]) => weights.reduce((total, weight) => total + weight, 0)

/** The version inside a gap that leaves the culprit as likely to be on one side as on the other. */
function middleOf([newer, older]: Gap, weights: readonly number[]): number {
  const half = sum(weights.slice(newer, older)) / 2
  const offCentre = (version: number) => Math.abs(sum(weights.slice(newer, version)) - half)
  let middle = newer + 1
  while (middle + 1 < older && offCentre(middle + 1) < offCentre(middle)) middle++
  return middle
}

const versionsIn = (seen: Seen) => [...seen.keys()].sort((a, b) => a - b)

/** The newest version that passes, and the nearest newer one that fails. */
export function boundsOf(seen: Seen): { bad: number; good: number } | null {
  const versions = versionsIn(seen)
  const good = versions.find((version) => seen.get(version)!.status === 'passed')
  if (good === undefined) return null
  return { good, bad: versions.findLast((each) => each < good && seen.get(each)!.status === 'failed') ?? 0 }
}

/** Neighbours among the versions seen, back to the first that passes, on which the test did different things. */
export function changesIn(seen: Seen): Gap[] {
  const good = boundsOf(seen)?.good ?? Infinity
  const versions = versionsIn(seen).filter((version) => version <= good)
  const result = (version: number) => `${seen.get(version)!.status} ${seen.get(version)!.way}`
  return versions
    .slice(1)
    .map((older, at): Gap => [versions[at]!, older])
    .filter(([newer, older]) => result(newer) !== result(older))
}

/** `weights` say how likely each step is to be the culprit. null when there is nothing more to learn. */
export function nextVersion(seen: Seen, weights: readonly number[]): number | null {
  const bounds = boundsOf(seen)
  const gap = changesIn(seen)
    .filter(([newer], at) => at < CHANGES_FOLLOWED || (bounds && newer >= bounds.bad))
    .find(([newer, older]) => older - newer > 1)
  if (gap) return middleOf(gap, weights)
  const oldest = Math.max(...seen.keys())
  if (bounds || oldest === weights.length) return null
  // Strides at least double, so a test that never passed costs only a few runs.
  return Math.min(weights.length, Math.max(middleOf([oldest, weights.length], weights), 2 * oldest + 1))
}

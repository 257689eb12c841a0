// Reads what resources/repair/recorder.cjs wrote. There can be a great deal, so this runs in the planner.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ObservedTest } from './tester.ts'

interface Sighting {
  seen: number
  /** The running test, where the runner tells it. */
  test: string
  /** The script that the process was started with. */
  entry: string
}

function readSightings(folder: string): Sighting[] {
  const lines = readdirSync(folder).flatMap((name) =>
    readFileSync(join(folder, name), 'utf8').split('\n').slice(0, -1),
  )
  return lines.map((line) => JSON.parse(line) as Sighting)
}

const spaced = (name: string) => name.replaceAll(' > ', ' ')

/** A sighting belongs to a test by its name, else by its file, else to every test. */
export function withSightings(tests: readonly ObservedTest[], folder: string): ObservedTest[] {
  const seenBy = new Map(tests.map((test) => [test, new Set<number>()]))
  for (const group of Map.groupBy(readSightings(folder), ({ test, entry }) => `${test}\n${entry}`).values()) {
    const { test: name = '', entry = '' } = group[0] ?? {}
    const byName = name ? tests.filter((test) => spaced(test.name).endsWith(spaced(name))) : []
    const byFile = tests.filter(
      ({ file }) => file !== null && entry.replaceAll('\\', '/').endsWith(`/${file}`),
    )
    for (const test of [byName, byFile].find((some) => some.length > 0) ?? tests) {
      for (const { seen } of group) seenBy.get(test)?.add(seen)
    }
  }
  return tests.map((test) => ({ ...test, seen: Uint32Array.from(seenBy.get(test) ?? []) }))
}

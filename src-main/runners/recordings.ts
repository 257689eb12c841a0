// What the processes of a run record about coverage, whatever their language.
import { z } from 'zod'
import type { Span, TestRef } from '../core/coverage.ts'

export const testRefSchema = z.object({ file: z.string().optional(), name: z.string().optional() })

/** What ran until `at`, since the reading before. With no tests, it set things up for the rest of its group. */
interface Stretch<Ran> {
  at: number
  tests: TestRef[]
  ran: Ran
}

/** One process or thread. All times are by one clock. */
export interface Recording<Ran> {
  id: string
  /** The recording of the process that started it. */
  owner?: string | undefined
  entry?: string | undefined
  at: number
  exitCode?: number
  /** One for each test file that it loaded afresh. */
  groups: Stretch<Ran>[][]
}

/** A killed process may leave half a line. */
export function recordsIn<T>(text: string, schema: z.ZodType<T>): T[] {
  return text.split('\n').flatMap((line) => {
    try {
      return [schema.parse(JSON.parse(line))]
    } catch {
      return []
    }
  })
}

type Owned = Omit<Span, 'ran'>

/** A process that names no test belongs to the tests that were running in its owner while it lived. */
export function spansOf<Ran, Each extends Recording<Ran>>(
  recordings: (Each & Recording<Ran>)[],
  partsIn: (ran: Ran, recording: Each) => Span['ran'],
): Span[] {
  const byId = new Map(recordings.map((recording) => [recording.id, recording]))
  const timelines = new Map(
    recordings.map(({ id, at, groups }) => {
      let last = at
      const timeline = groups.flatMap((group) => {
        const all = [...new Set(group.flatMap(({ tests }) => tests.map(({ file }) => file)))].map((file) => ({
          file,
        }))
        return group.map((stretch) => {
          const from = last
          last = stretch.at
          const shared = stretch.tests.length === 0
          return { ...stretch, from, shared, tests: shared ? all : stretch.tests }
        })
      })
      return [id, timeline]
    }),
  )

  function inherited(recording: Recording<Ran>, until: number, depth = 0): Owned {
    const owner = depth < 20 ? byId.get(recording.owner ?? '') : undefined
    const program = { file: recording.entry ?? '', passed: recording.exitCode === 0 }
    if (!owner) return { tests: [], program }
    const during = timelines
      .get(owner.id)!
      .filter(({ from, at, tests }) => at >= recording.at && from <= until && tests.length > 0)
    const own = during.filter(({ shared }) => !shared)
    if (own.length > 0) return { tests: own.flatMap(({ tests }) => tests) }
    if (during[0]) return { tests: during[0].tests, shared: true }
    const above = inherited(owner, until, depth + 1)
    // A program that only starts the test files is not the test.
    return above.program && /test|spec/i.test(program.file.split(/[\\/]/).slice(-2).join('/'))
      ? { tests: [], program }
      : above
  }

  return recordings.flatMap((recording) => {
    const timeline = timelines.get(recording.id)!
    const namesTests = timeline.some(({ tests }) => tests.length > 0)
    return timeline.map(({ tests, shared, at, ran }) => ({
      ...(namesTests ? { tests, shared } : inherited(recording, at)),
      ran: partsIn(ran, recording),
    }))
  })
}

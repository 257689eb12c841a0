// The proof's coverage names test files. A probe at the start of each block tells the harness which of their tests.
import kinds from '../../../resources/repair/value-kinds.cjs'
import { mutantJobs } from '../../languages/mutants/jobs.ts'
import type { HarnessSource } from '../warm/harness-process.ts'
import type { PlacedMutant, Source } from './plan.ts'

export interface ProbedSource extends HarnessSource {
  probed: string
  /** Each with what the harness reports for a test that entered it. */
  blocks: { start: number; end: number; sighting: number }[]
}

export async function withProbes(sources: readonly Source[]): Promise<ProbedSource[]> {
  const prepared: ProbedSource[] = []
  let probes = 0
  for (const { path, text } of sources) {
    const { fuelPoints, blocks } = await mutantJobs.run('blocksIn', [path, text])
    const first = probes
    probes += blocks.length
    const pieces = blocks.map(
      ({ start }, at) =>
        `${text.slice(blocks[at - 1]?.start ?? 0, start)};globalThis.process.countersignProbe(${first + at});`,
    )
    prepared.push({
      path,
      text,
      fuelPoints,
      probed: pieces.join('') + text.slice(blocks.at(-1)?.start ?? 0),
      blocks: blocks.map((block, at) => ({ ...block, sighting: kinds.sighting(first + at, undefined) })),
    })
  }
  return prepared
}

/** That of the innermost block around the mutant, or undefined if it is in none. */
export const sightingOf = ({ blocks }: ProbedSource, { start, end }: PlacedMutant): number | undefined =>
  blocks.findLast((block) => block.start <= start && end <= block.end)?.sighting

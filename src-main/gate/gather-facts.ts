import type { Hit } from '../core/decisions/decision.ts'
import type { Facts } from '../core/decisions/facts.ts'
import { foldRenames } from '../core/edits/line-diff.ts'
import type { Masker } from '../core/ports.ts'
import type { FileEdit, Revision } from '../core/revision.ts'
import { summariseEdits } from './summarise.ts'

export type ContentFacts = Pick<Facts, 'files' | 'commands' | 'madeExecutable' | 'inspection'>

const HITS_KEPT = 200

const isExecutable = (mode: number) => (mode & 0o111) !== 0

const becomesExecutable = ({ base, next, baseMode, mode }: FileEdit) =>
  next !== null && isExecutable(mode) && (base === null || !isExecutable(baseMode))

/** The slow part of deciding, which is done once for a revision and outside any transaction. */
export async function gatherFacts(
  { edits, commands }: Pick<Revision, 'edits' | 'commands'>,
  mask: Masker['mask'],
): Promise<ContentFacts> {
  const { inspectRevision } = await import('../analysis/inspect.ts')
  const folded = foldRenames(edits)
  const [summarised, found] = await Promise.all([
    summariseEdits(folded),
    inspectRevision({ edits, commands }),
  ])
  const maskHit = async (hit: Hit): Promise<Hit> => ({
    ...hit,
    detail: await mask(hit.detail),
    ...(hit.command !== undefined && { command: await mask(hit.command) }),
  })
  const maskHits = (hits: Hit[]) => Promise.all(hits.slice(0, HITS_KEPT).map(maskHit))
  return {
    files: summarised.map(({ summary }) => summary),
    commands: await Promise.all(commands.map((command) => mask(command))),
    madeExecutable: folded.filter(becomesExecutable).map(({ path }) => path),
    inspection: {
      secrets: await maskHits(found.secrets),
      destructive: await maskHits(found.destructive),
      gaming: await maskHits(found.gaming),
      shortcuts: found.shortcuts,
    },
  }
}

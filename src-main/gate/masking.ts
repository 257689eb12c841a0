import type { Actor } from '../core/actor.ts'
import type { ChangeState } from '../core/approvals/change-state.ts'
import { may } from '../core/approvals/roles.ts'
import type { Evidence } from '../core/evidence.ts'
import { limits } from '../core/limits.ts'
import type { Masker } from '../core/ports.ts'
import { type FileEdit, hashOf, type Revision } from '../core/revision.ts'
import { learnEdits, maskCheck, maskEdits, maskEveryText, newMasker } from '../secrets/masking.ts'
import type { Context } from '../use-case/use-case.ts'
import { recordOn } from './record.ts'

const FILES_LEARNED = 50

const isSmall = ({ base, next }: FileEdit) =>
  Math.max(base?.length ?? 0, next?.length ?? 0) <= limits.wholeReadBytes

/** For what people write: a title or a comment may quote a secret from the `edits` that it is about. */
export async function maskerFor({ home }: Context, edits: readonly FileEdit[] = []): Promise<Masker> {
  return learnEdits(await newMasker(home), edits.filter(isSmall).slice(0, FILES_LEARNED))
}

/** A workstation masks its checks' output itself, knowing the project's secrets. An agent can't be relied on to. */
export async function maskEvidence(evidence: Evidence, masker: Masker, reporter: Actor): Promise<Evidence> {
  if (reporter.role !== 'agent') return evidence
  const checks = await Promise.all(evidence.checks.map((check) => maskCheck(masker, check)))
  return { ...evidence, verdict: await maskEveryText(evidence.verdict, masker), checks }
}

export const recordReveal = (
  { write }: Context,
  change: ChangeState,
  revision = change.revision,
): Promise<void> =>
  write((tx) =>
    recordOn(tx, change, 'secret.revealed', `Read "${change.title}" with its secrets`, { revision }),
  )

/** The revision with its secrets masked, or null if it holds none. */
export async function maskedRevision(revision: Revision, { home, actor }: Context): Promise<Revision | null> {
  const masker = await newMasker(home)
  const edits = await maskEdits(masker, revision, !may(actor.role, 'read'))
  const commands = await Promise.all(revision.commands.map((command) => masker.mask(command)))
  const masked = revision.edits
    .filter((edit, index) => edit !== edits[index])
    .map(({ path, base, next }) => ({ path, before: hashOf(base), after: hashOf(next) }))
  const barePatch = revision.barePatch && (await masker.mask(revision.barePatch))
  const isSame =
    masked.length === 0 && barePatch === revision.barePatch && commands.join() === revision.commands.join()
  return isSame ? null : { ...revision, edits, commands, barePatch, masked }
}

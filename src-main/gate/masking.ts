import type { Actor } from '../core/actor.ts'
import type { Evidence } from '../core/evidence.ts'
import { limits } from '../core/limits.ts'
import type { Masker } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import { learnEdits, maskCheck, newMasker } from '../secrets/masking.ts'
import type { Context } from '../use-case/use-case.ts'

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
  const reasons = await Promise.all(evidence.verdict.reasons.map((reason) => masker.mask(reason)))
  const rewrites = await Promise.all(
    evidence.verdict.rewrites.map(async (rewrite) => ({ ...rewrite, diff: await masker.mask(rewrite.diff) })),
  )
  const checks = await Promise.all(evidence.checks.map((check) => maskCheck(masker, check)))
  const setAside = await Promise.all(
    evidence.verdict.setAside.map(async (entry) => ({ ...entry, detail: await masker.mask(entry.detail) })),
  )
  return { ...evidence, verdict: { ...evidence.verdict, reasons, rewrites, setAside }, checks }
}

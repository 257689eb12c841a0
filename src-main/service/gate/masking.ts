import type { Actor } from '../../core/actor.ts'
import { isText, textOf } from '../../core/bytes.ts'
import type { Evidence } from '../../core/evidence.ts'
import { limits } from '../../core/limits.ts'
import type { FileEdit } from '../../core/revision.ts'
import type { Context } from '../use-case.ts'

export type Mask = (text: string) => Promise<string>

const FILES_LEARNED = 50

/** Masks what people write. A title or a comment may quote a secret from the `edits` that it is about. */
export async function maskFor({ home }: Context, edits: readonly FileEdit[] = []): Promise<Mask> {
  const [{ createMasker }, { markerKey }] = await Promise.all([
    import('../../analysis/secrets/masker.ts'),
    import('../../analysis/secrets/marker-key.ts'),
  ])
  const masker = createMasker([], await markerKey(home))
  for (const { path, base, next } of edits.slice(0, FILES_LEARNED)) {
    for (const bytes of [base, next]) {
      if (bytes && bytes.length <= limits.wholeReadBytes && isText(bytes))
        await masker.learn(path, textOf(bytes))
    }
  }
  return (text) => masker.mask(text)
}

export async function masked(context: Context, text: string | undefined): Promise<string> {
  return text ? (await maskFor(context))(text) : ''
}

/** A workstation masks its checks' output itself, knowing the project's secrets. An agent can't be relied on to. */
export async function maskEvidence(evidence: Evidence, mask: Mask, reporter: Actor): Promise<Evidence> {
  if (reporter.role !== 'agent') return evidence
  const maskMessage = async <T extends { message?: string }>(item: T) =>
    item.message ? { ...item, message: await mask(item.message) } : item
  const checks = evidence.checks.map(async (check) => ({
    ...check,
    command: await mask(check.command),
    problem: check.problem && (await mask(check.problem)),
    output: await mask(check.output),
    tests: await Promise.all(check.tests.map(maskMessage)),
    loadErrors: await Promise.all(check.loadErrors.map(maskMessage)),
  }))
  const verdict = { ...evidence.verdict, reasons: await Promise.all(evidence.verdict.reasons.map(mask)) }
  return { ...evidence, verdict, checks: await Promise.all(checks) }
}

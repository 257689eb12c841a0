import { bytesOf, textOf } from '../core/bytes.ts'
import type { CheckResult } from '../core/check.ts'
import type { Masker } from '../core/ports.ts'
import type { FileEdit, Revision } from '../core/revision.ts'
import { editJobs } from '../platform/edits.ts'
import { markerKey } from './marker-key.ts'
import { createMasker } from './masker.ts'

export type LearningMasker = ReturnType<typeof createMasker>

export async function newMasker(home: string, knownSecrets: string[] = []): Promise<LearningMasker> {
  return createMasker(knownSecrets, await markerKey(home))
}

/** Masks what looks like a secret in text that belongs to no project. */
export async function maskText(home: string, text: string | null | undefined): Promise<string> {
  return text ? (await newMasker(home)).mask(text) : ''
}

const readable = (bytes: Uint8Array | null): bytes is Uint8Array => bytes !== null && !bytes.includes(0)

/** Makes the masker know the secrets in these files, so that it masks them wherever they are quoted. */
export async function learnEdits(
  masker: LearningMasker,
  edits: readonly FileEdit[],
): Promise<LearningMasker> {
  for (const { path, base, next } of edits) {
    for (const bytes of [base, next].filter(readable)) await masker.learn(path, textOf(bytes))
  }
  return masker
}

export const diffOf = (edits: readonly FileEdit[]): Promise<string> => editJobs.run('unifiedDiff', [edits])

/** A revision as it may be shown outside. Files are masked whole, since a secret may reach beyond a diff's context. */
export async function maskRevision(
  masker: LearningMasker,
  { edits, commands }: Pick<Revision, 'edits' | 'commands'>,
) {
  await learnEdits(masker, edits)
  const masked: FileEdit[] = []
  for (const edit of edits) {
    const mask = async (bytes: Uint8Array | null) =>
      readable(bytes) ? bytesOf(await masker.mask(textOf(bytes), edit.path)) : bytes
    masked.push({ ...edit, base: await mask(edit.base), next: await mask(edit.next) })
  }
  return {
    diff: await diffOf(masked),
    commands: await Promise.all(commands.map((command) => masker.mask(command))),
  }
}

export async function maskCheck(masker: Masker, check: CheckResult): Promise<CheckResult> {
  const withMessage = async <T extends { message?: string }>(entry: T) =>
    entry.message === undefined ? entry : { ...entry, message: await masker.mask(entry.message) }
  return {
    ...check,
    output: await masker.mask(check.output),
    command: await masker.mask(check.command),
    problem: check.problem && (await masker.mask(check.problem)),
    tests: await Promise.all(check.tests.map(withMessage)),
    loadErrors: await Promise.all(check.loadErrors.map(withMessage)),
  }
}

import { markerKey } from '../../analysis/secrets/marker-key.ts'
import { createMasker } from '../../analysis/secrets/masker.ts'
import { bytesOf, textOf } from '../../core/bytes.ts'
import type { CheckResult, CheckSettings } from '../../core/check.ts'
import type { Masker } from '../../core/ports.ts'
import type { FileEdit } from '../../core/revision.ts'
import { envFilesOf } from '../../project/env-files.ts'
import { readProjectFile } from '../../project/files.ts'

export type LearningMasker = ReturnType<typeof createMasker>

export const plainMasker = async (home: string): Promise<LearningMasker> =>
  createMasker([], await markerKey(home))

/** Masks what looks like a secret in text that belongs to no project. */
export async function maskText(home: string, text: string, path?: string): Promise<string> {
  return (await plainMasker(home)).mask(text, path)
}

/** Shows a masker these files, so that it knows their secrets wherever else they appear. */
export async function learnSecrets(
  masker: LearningMasker,
  root: string,
  paths: Iterable<string>,
): Promise<void> {
  for (const path of new Set(paths)) {
    // A file that can't be read, such as a link out of the project, is not in the workspace either.
    const bytes = await readProjectFile(root, path).catch(() => null)
    if (bytes) await masker.learn(path, textOf(bytes))
  }
}

/** A masker that knows the project's env files, and the variables passed to its checks. */
export async function projectMasker(
  home: string,
  root: string,
  settings: CheckSettings,
  keys: string[] = [],
): Promise<LearningMasker> {
  const masker = createMasker(keys, await markerKey(home))
  const passed = settings.envVariables.map((name) => `${name}=${JSON.stringify(process.env[name] ?? '')}`)
  await masker.learn('.env', passed.join('\n'))
  await learnSecrets(masker, root, [...(await envFilesOf(root)), ...settings.envFiles])
  return masker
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

/** The edits with both sides masked as whole files, since a secret may reach beyond a diff's context. */
export async function maskEdits(masker: Masker, edits: readonly FileEdit[]): Promise<FileEdit[]> {
  const masked: FileEdit[] = []
  for (const edit of edits) {
    const mask = async (bytes: Uint8Array | null) =>
      bytes && !bytes.includes(0) ? bytesOf(await masker.mask(textOf(bytes), edit.path)) : bytes
    masked.push({ ...edit, base: await mask(edit.base), next: await mask(edit.next) })
  }
  return masked
}

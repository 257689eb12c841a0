import { bytesOf, sha256, textOf } from '../core/bytes.ts'
import type { CheckResult } from '../core/check.ts'
import type { Masker } from '../core/ports.ts'
import type { FileEdit, Revision } from '../core/revision.ts'
import { editJobs } from '../platform/edits.ts'
import { markerKey } from './marker-key.ts'
import { createMasker, type LearningMasker } from './masker.ts'

export type { LearningMasker }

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

type Maskable = Pick<Revision, 'edits' | 'commands' | 'ignored'>

const linesOf = (bytes: Uint8Array | null | undefined) =>
  bytes ? (textOf(bytes).match(/[^\r\n]+/g) ?? []) : []

/**
 * By path, the lines of files that git ignores which are not to be shown. Such a file was never shared, so a
 * reviewer gets only the lines that change, and with `removedToo` a reader gets only those that were sent.
 */
function unsharedLines({ edits, ignored = [] }: Maskable, removedToo: boolean): Map<string, Set<string>> {
  const unshared = new Map<string, Set<string>>()
  for (const edit of edits.filter(({ path }) => ignored.includes(path))) {
    const after = edits.find(({ renamedFrom }) => renamedFrom === edit.path) ?? edit
    const [before, kept] = [new Set(linesOf(edit.base)), new Set(linesOf(after.next))]
    const lines = removedToo ? before : before.intersection(kept)
    unshared.set(edit.path, lines).set(after.path, lines)
  }
  return unshared
}

/** Files are masked whole, since a secret may reach beyond a diff's context. Every line keeps its number. */
export async function maskEdits(
  masker: LearningMasker,
  revision: Maskable,
  removedToo = false,
): Promise<FileEdit[]> {
  await learnEdits(masker, revision.edits)
  const unshared = unsharedLines(revision, removedToo)
  const masked: FileEdit[] = []
  for (const edit of revision.edits) {
    const hidden = unshared.get(edit.path)
    const mask = async (bytes: Uint8Array | null) => {
      if (!readable(bytes)) return bytes && hidden ? bytesOf(`\0${masker.markerFor(sha256(bytes))}`) : bytes
      const text = textOf(bytes)
      const shared = hidden
        ? text.replace(/[^\r\n]+/g, (line) => (hidden.has(line) ? masker.markerFor(line) : line))
        : text
      const shown = await masker.mask(shared, edit.path)
      return shown === text ? bytes : bytesOf(shown)
    }
    const [base, next] = [await mask(edit.base), await mask(edit.next)]
    masked.push(base === edit.base && next === edit.next ? edit : { ...edit, base, next })
  }
  return masked
}

/** A revision as it may be shown outside. */
export async function maskRevision(masker: LearningMasker, revision: Maskable) {
  return {
    diff: await diffOf(await maskEdits(masker, revision)),
    commands: await Promise.all(revision.commands.map((command) => masker.mask(command))),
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

export async function maskEveryText<Value>(value: Value, masker: Masker): Promise<Value> {
  if (typeof value === 'string') return (await masker.mask(value)) as Value
  if (typeof value !== 'object' || value === null) return value
  const entries: [string, unknown][] = []
  for (const [key, inner] of Object.entries(value)) entries.push([key, await maskEveryText(inner, masker)])
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Value
}

/**
 * A test's name may hold a secret, as when one is its parameter. Runners select tests by name, so names are
 * masked only in what is handed on. `checks` hold the names that `results` may quote.
 */
export async function maskTestNames<Results>(
  results: Results,
  checks: readonly CheckResult[],
  masker: Masker,
): Promise<Results> {
  const names = checks.flatMap(({ tests }) => tests.map(({ id }) => id)).join('\n')
  return (await masker.mask(names)) === names ? results : maskEveryText(results, masker)
}

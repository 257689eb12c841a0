import { byteString } from '../../core/edits/byte-lines.ts'
import { applyBinary } from '../../core/edits/git-binary.ts'
import { limits } from '../../core/limits.ts'
import { Refusal } from '../../core/refusal.ts'
import { type FileEdit, REGULAR_FILE } from '../../core/revision.ts'
import { changeTooLarge, refuseLinkOrSubmodule, unchanged, withExecutable } from '../edit-rules.ts'
import { type FileState, tooLarge } from '../files.ts'
import { lfsPointer } from '../lfs.ts'
import { applyHunks } from './apply-hunks.ts'
import type { FilePatch } from './parse.ts'
import type { Source } from './sources.ts'

/** Many copies of one file, or well-packed binary content, can make a small patch into a huge change. */
const MAX_RESULT_BYTES = 10 * limits.patchBytes

const mismatch = (problem: string) =>
  new Refusal(
    'conflict',
    `${problem}. Check that the patch is for this project, and make it from the files as they are now.`,
  )

function patched(path: string, old: FileState | null, patch: FilePatch): FileState {
  const showsPointer = patch.hunks.some(({ lines }) =>
    lines.some((line) => /^-oid sha256:[0-9a-f]{64}$/m.test(line)),
  )
  const before =
    old && showsPointer && !byteString(old.bytes).includes('oid sha256:') ? lfsPointer(old.bytes) : old?.bytes
  const bytes = patch.binary
    ? applyBinary(path, old?.bytes ?? null, patch.binary, patch.blobs?.old ?? '')
    : applyHunks(path, before ?? new Uint8Array(), patch.hunks)
  if (bytes.length > limits.fileBytes) throw tooLarge(path)
  const mode = old?.mode ?? REGULAR_FILE
  return { bytes, mode: patch.executable === null ? mode : withExecutable(mode, patch.executable) }
}

/** Gives a better reason, if it knows one, why a file's hunks did not fit. */
type Explain = (path: string, error: unknown) => unknown

class Series {
  readonly #source: Source
  readonly #explain: Explain
  readonly #edits = new Map<string, FileEdit>()
  #resultBytes = 0

  constructor(source: Source, explain: Explain) {
    this.#source = source
    this.#explain = explain
  }

  edits(): FileEdit[] {
    return [...this.#edits.values()]
  }

  async apply(diff: FilePatch[]): Promise<void> {
    // Within one diff, a rename or copy starts from its source as that was before the diff.
    const sources = new Map<FilePatch, { path: string; file: FileState }>()
    for (const patch of diff.filter(({ source }) => source !== null)) {
      const path = await this.#source.resolve(patch.source!)
      const file = await this.#current(path)
      if (!file) throw this.#missing(path)
      sources.set(patch, { path, file })
    }
    for (const [patch, { path }] of sources)
      if (patch.kind === 'rename') await this.#remove(path, patch.source!)
    for (const patch of diff) await this.#applyFile(patch, sources.get(patch))
  }

  async #applyFile(patch: FilePatch, from: { path: string; file: FileState } | undefined): Promise<void> {
    const path = await this.#pathOf(patch)
    const current = await this.#current(path)
    const isNew = patch.kind !== 'modify' && patch.kind !== 'delete'
    const startsEmpty = patch.hunks[0]?.oldStart === 0
    if (isNew && current) throw mismatch(`The patch creates ${path}, which exists already`)
    if (!isNew && !current && !startsEmpty) throw this.#missing(path)
    let result: FileState
    try {
      result = patched(path, from?.file ?? current, patch)
    } catch (error) {
      throw this.#explain(path, error)
    }
    if (patch.kind === 'delete') {
      if (result.bytes.length > 0)
        throw mismatch(`The patch deletes ${path}, which holds more than the patch shows`)
      return this.#remove(path, patch.paths[0]!)
    }
    if ((this.#resultBytes += result.bytes.length) > MAX_RESULT_BYTES)
      throw changeTooLarge('What the patch writes')
    const edit = await this.#editOf(path)
    Object.assign(
      edit,
      { next: result.bytes, mode: result.mode },
      edit.base === null && { baseMode: result.mode },
    )
    if (patch.kind === 'rename') edit.renamedFrom = this.#edits.get(from!.path)!.renamedFrom ?? from!.path
  }

  async #pathOf({ kind, paths }: FilePatch): Promise<string> {
    for (const candidate of kind === 'create' || paths.length === 1 ? [] : paths) {
      const path = await this.#source.resolve(candidate).catch(() => null)
      if (path !== null && (await this.#source.read(path).catch(() => null))) return path
    }
    return this.#source.resolve(paths[0]!)
  }

  async #remove(path: string, asNamed: string): Promise<void> {
    if (await this.#source.isLink(asNamed)) refuseLinkOrSubmodule(asNamed, '120000')
    const edit = await this.#editOf(path)
    edit.next = null
  }

  #missing(path: string): Refusal {
    return mismatch(`The patch needs ${path}, which is not in ${this.#source.name}`)
  }

  async #current(path: string): Promise<FileState | null> {
    const { next, mode } = await this.#editOf(path)
    return next && { bytes: next, mode }
  }

  async #editOf(path: string): Promise<FileEdit> {
    if (!this.#edits.has(path)) this.#edits.set(path, unchanged(path, await this.#source.read(path)))
    return this.#edits.get(path)!
  }
}

/** Applies diffs one after another, in memory. */
export async function applySeries(
  source: Source,
  diffs: FilePatch[][],
  explain: Explain = (_, error) => error,
): Promise<FileEdit[]> {
  const series = new Series(source, explain)
  for (const diff of diffs) await series.apply(diff)
  return series.edits()
}

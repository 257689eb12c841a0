import { canonicalJson, sameBytes, sha256 } from './bytes.ts'

export const REGULAR_FILE = 0o644
export const EXECUTABLE_FILE = 0o755

/** One file, before and after. A rename is a deletion plus a creation that names it in `renamedFrom`. */
export interface FileEdit {
  /** Relative to the project, with forward slashes and no link in it. */
  path: string
  /** null when the file is new. */
  base: Uint8Array | null
  /** null when the file is deleted. */
  next: Uint8Array | null
  /** Permission bits. */
  baseMode: number
  mode: number
  renamedFrom?: string
}

export const isExecutable = (mode: number): boolean => (mode & 0o100) !== 0

export const changesSomething = ({ base, next, baseMode, mode }: FileEdit): boolean =>
  !sameBytes(base, next) || (next !== null && mode !== baseMode)

export interface GitPosition {
  commit: string
  branch: string | null
}

export const workSources = ['branch', 'uncommitted', 'staged', 'since'] as const
export type WorkSource = (typeof workSources)[number]

/** Which of the work in a folder a revision was taken from. */
export interface Work {
  source: WorkSource
  /** The commit that holds the old code, and what the user calls it, such as "main" or "HEAD". */
  base: { commit: string; name: string }
  /** Set when the new code is this commit, and not what is in the folder. */
  commit?: string | undefined
}

export interface Revision {
  edits: FileEdit[]
  /** Shell commands to run in the project once the edits are applied. */
  commands: string[]
  git: GitPosition | null
  /**
   * Set when the revision came as a patch without its project. `edits` then hold only the lines that the
   * patch shows: enough to read and decide, never to apply.
   */
  barePatch: string | null
  /** Set when the edits were already in their folder, so that applying them writes nothing. */
  work?: Work | undefined
  /** Those of its files that were in the folder and that git ignores. Their other lines are not shown. */
  ignored?: string[] | undefined
  /** Set for a reader who may not see secrets: the true hashes of the files whose bytes are masked. */
  masked?: FileHashes[] | undefined
}

export type FileHashes = { path: string; before: string | null; after: string | null }

export const hashOf = (bytes: Uint8Array | null): string | null => bytes && sha256(bytes)

export function digestOf({ edits, commands, barePatch }: Omit<Revision, 'git'>): string {
  const files = edits
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map((edit) => [edit.path, hashOf(edit.base), hashOf(edit.next), edit.baseMode, edit.mode])
  return sha256(canonicalJson(['revision/v1', files, commands, barePatch]))
}

type EncodedEdit = Omit<FileEdit, 'base' | 'next'> & { base: string | null; next: string | null }

/** A revision as JSON carries it, with its bytes in base64. */
export type EncodedRevision = Omit<Revision, 'edits'> & { edits: EncodedEdit[] }

const encode = (bytes: Uint8Array | null) => bytes && Buffer.from(bytes).toString('base64')
const decode = (base64: string | null) => (base64 === null ? null : Buffer.from(base64, 'base64'))

export function encodeRevision(revision: Revision): EncodedRevision {
  const edits = revision.edits.map((edit) => ({ ...edit, base: encode(edit.base), next: encode(edit.next) }))
  return { ...revision, edits }
}

export function decodeRevision(revision: EncodedRevision): Revision {
  const edits = revision.edits.map((edit) => ({ ...edit, base: decode(edit.base), next: decode(edit.next) }))
  return { ...revision, edits }
}

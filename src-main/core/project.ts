import type { GitPosition, Work, WorkSource } from './revision.ts'

export interface Project {
  /** The same wherever the folder is moved or cloned. */
  id: string
  name: string
  path: string
  /** null until the user has been asked. Trust belongs to the path, not the id. */
  trusted: boolean | null
  git: GitPosition | null
  /** Such as having opened a home folder. */
  warning: string | null
  openedAt: string
}

export interface SourceFile {
  path: string
  size: number
  /** SHA-256 of its bytes. */
  hash: string
}

export interface LeftOut {
  path: string
  reason: string
}

export interface Scan {
  /** Text that is worth reading. */
  files: SourceFile[]
  leftOut: LeftOut[]
}

/** What a review covers. Tests always run on the whole project. */
export type Scope =
  | { kind: 'all' }
  | { kind: 'folder'; path: string }
  | { kind: 'uncommitted' }
  | { kind: 'since'; ref: string }

/** What there is to prove in a folder. */
export interface WorkStatus {
  /** `none` when there is nothing to prove, or it can't be proved. */
  kind: WorkSource | 'none'
  base: Work['base'] | null
  /** null on a detached head. */
  branch: string | null
  files: number
  /** What a change of this work would have, so two sources with one digest hold the same work. */
  digest: string | null
  /** Why the kind is `none`. */
  whyNot: string | null
  notes: string[]
}

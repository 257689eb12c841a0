// A project's past, as the search for regressions reads it.

export interface Commit {
  id: string
  subject: string
  author: string
  /** The day on which it was written, as YYYY-MM-DD. */
  date: string
}

export interface PastCommit extends Commit {
  /** None for a first commit, or for the oldest of a shallow clone. */
  parents: string[]
  /** What it changed in the project, against its first parent. */
  paths: string[]
}

export interface StoredFile {
  bytes: Uint8Array
  mode: number
}

/** A version of the project, as the files that may differ from the folder's. null is a file that it lacks. */
export type Files = ReadonlyMap<string, StoredFile | null>

export interface History {
  head: string
  /** The paths that differ from HEAD, untracked ones included. */
  uncommitted: string[]
  shallow: boolean
  /** The latest commits that touch the project, from `tip` along first parents, without those that `stop` has. */
  commits(tip: string, stop: string | null): Promise<PastCommit[]>
  /** A Refusal when git lacks some of them, or they are over the limits for a change. */
  filesAt(commit: string, wanted: (path: string) => boolean): Promise<Files>
}

import type { SecretStorage } from 'vscode'
import type { Diffs } from '../editor/diffs.ts'
import type { Reports } from '../editor/reports.ts'
import type { Host } from '../host/host.ts'
import type { State } from '../state.ts'
import type { Subject } from '../views/tree.ts'

export interface Parts {
  host: Host
  state: State
  diffs: Diffs
  reports: Reports
  secrets: SecretStorage
}

/** `from` is what VS Code passes: a row, an editor's URI, a repository in Source Control, or nothing. */
export type Command = (parts: Parts, from?: unknown) => Promise<unknown> | PromiseLike<unknown> | void

export const subjectOf = (from: unknown): Subject => {
  // A URI has a `path` too.
  const given = (from ?? {}) as Subject & { scheme?: string }
  return given.scheme ? {} : given
}

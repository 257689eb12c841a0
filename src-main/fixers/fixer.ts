import type { Json } from '../core/audit/audit-event.ts'
import type { Author } from '../core/change.ts'
import type { Finding } from '../core/finding.ts'
import type { EditSession, Suspect } from '../core/ports.ts'
import type { LeftOut } from '../core/project.ts'
import type { Culprit } from '../core/regression.ts'
import type { Notice, RunEnd } from '../core/run.ts'
import type { Lead } from './repair/leads.ts'

/** What the run knows when a fixer's turn comes. */
export interface Leads {
  /** Those that are neither dismissed nor fixed. */
  findings: Finding[]
  /** The lines that the failing tests point at. null until a fixer has looked. */
  suspects: Suspect[] | null
  /** The edits with which tests began to fail. */
  culprits?: Culprit[]
}

export interface FixerResult {
  /** Anything but `done` ends the run. */
  end: RunEnd
  /** Sentences for the run's summary. */
  remarks?: string[]
  notice?: Notice | null
  suspects?: Suspect[]
  culprits?: Culprit[]
  /** Places where a bug may be, for which it has no fix. They become findings. */
  leads?: Lead[]
  unread?: LeftOut[]
  /** Kept with its changes, so that a reply can continue it. */
  conversation?: Json
}

/** Anything that writes changes. It edits the session's workspace, through its API or on disk, and keeps them. */
export interface Fixer {
  readonly author: Author
  /** The existing tests whose lines it may change. */
  readonly openedTests?: readonly string[]
  /** Its trials run every check, however slow the suite, since it is told of nothing that shows later. */
  readonly fullTrials?: boolean
  /** It only finds leads for the others, so it is not among the run's engines. */
  readonly onlyLooks?: boolean
  /** false skips its turn. */
  hasWork?(editSession: EditSession): boolean
  fix(editSession: EditSession, leads: Leads): Promise<FixerResult>
}

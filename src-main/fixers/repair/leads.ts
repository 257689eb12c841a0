// An edit that passes without enough support is not proposed. Its place is still worth a look.
import type { Finding } from '../../core/finding.ts'

export const LEAD_RULE = 'repair-lead'

export interface Lead {
  path: string
  /** In `text`, which holds the changes kept so far. */
  line: number
  text: string
  /** The ids of the failing tests that the edit mends. */
  tests: string[]
  message: string
  why: string
}

/** For a model. The edit is named with its doubts, so that it is neither copied nor found again. */
export const cluesFromLeads = (findings: readonly Finding[]): string[] =>
  findings
    .filter(({ rule }) => rule === LEAD_RULE)
    .map(
      ({ path, line, message, why }) => `A lead at ${path}:${line}. ${message}. ${why} Find the real cause.`,
    )

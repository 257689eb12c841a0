import type { Actor } from '../actor.ts'
import type { Author, Engine, FileSummary } from '../change.ts'
import { lostTests, type EvidenceSummary, type Proof, type Shortcut, type Verdict } from '../evidence.ts'
import type { Plan } from '../model.ts'
import type { Decision, Inspection } from './decision.ts'

/** All that a decision needs to know about a revision, so that deciding again reads no file. */
export interface Facts {
  files: FileSummary[]
  /** Masked, so fit to show and log but not to run. */
  commands: string[]
  madeExecutable: string[]
  inspection: Inspection
  /** Every engine that has had a hand in it. */
  engines: Engine[]
  /** A model or an outside agent wrote some revision of it. */
  byAgent: boolean
  bare: boolean
  /** null: the checks were skipped. */
  evidence: Pick<EvidenceSummary, 'scope' | 'verdict' | 'checks' | 'reportedByAgent'> | null
  modelRisk: Plan['risk'] | null
  /** What the workstation decided under its own policy. */
  local: Pick<Decision, 'mode' | 'score' | 'approvalsNeeded'> | null
}

export const isByAgent = ({ engine }: Author, { role }: Actor): boolean =>
  engine === 'agent' || role === 'agent'

export const proofOf = ({ evidence }: Pick<Facts, 'evidence'>): Proof => evidence?.verdict.proof ?? 'untested'

/** Both ends of a rename are among them. */
export const pathsOf = ({ files }: Pick<Facts, 'files'>): string[] => [
  ...new Set(files.flatMap(({ path, renamedFrom }) => (renamedFrom ? [renamedFrom, path] : [path]))),
]

/**
 * The files as the policy weighs them: one in which tests were only added or moved counts as a new test, and
 * one that holds code too counts for its code. An agent's own word for that is not taken.
 */
export function weighedFiles({ files, evidence }: Pick<Facts, 'files' | 'evidence'>): FileSummary[] {
  const harmless = evidence && !evidence.reportedByAgent ? evidence.verdict.harmlessTestEdits : []
  const sourceLines = new Map(harmless.map((edit) => [edit.path, edit.sourceLines]))
  return files.map((file) => {
    const lines = sourceLines.get(file.path)
    if (lines === undefined || (file.renamedFrom !== undefined && !sourceLines.has(file.renamedFrom)))
      return file
    return lines === 0 ? { ...file, test: 'new' } : { ...file, test: null, added: lines, removed: 0 }
  })
}

/** Good practice never costs, so new tests add nothing to a change's size. */
export const countedFiles = (facts: Pick<Facts, 'files' | 'evidence'>): FileSummary[] =>
  weighedFiles(facts).filter((file) => file.test !== 'new')

export const changedLines = (facts: Facts): number =>
  countedFiles(facts).reduce((sum, file) => sum + file.added + file.removed, 0)

const keyOf = ({ kind, path, line }: Shortcut) => `${kind} ${line} ${path}`

export function withShortcuts(known: readonly Shortcut[], more: readonly Shortcut[]): Shortcut[] {
  const keys = new Set(known.map(keyOf))
  return [...known, ...more.filter((shortcut) => !keys.has(keyOf(shortcut)))]
}

/** A reported verdict, cut down to what its own details and the revision's source allow. */
export function credibleVerdict(reported: Verdict, { gaming, shortcuts }: Inspection): Verdict {
  const verdict = { ...reported, shortcuts: withShortcuts(reported.shortcuts, shortcuts) }
  const lowered = (proof: Proof, reason: string) => ({
    ...verdict,
    proof,
    reasons: [reason, ...verdict.reasons],
  })
  if (verdict.proof !== 'failing' && verdict.regressed.length + lostTests(verdict).length > 0) {
    return lowered('failing', 'The evidence lists tests that regressed or vanished.')
  }
  if (verdict.proof !== 'proven') return verdict
  if (gaming.length > 0)
    return lowered('passing', 'The source is flagged for gaming tests, so they prove nothing.')
  if (verdict.coarse) return lowered('passing', 'An exit code alone proves no fix.')
  return verdict
}

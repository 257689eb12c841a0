import type { Engine, FileSummary } from '../change.ts'
import { lostTests, proofs, type EvidenceSummary, type Proof, type Verdict } from '../evidence.ts'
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
  bare: boolean
  /** null: the checks were skipped. */
  evidence: Pick<EvidenceSummary, 'scope' | 'verdict' | 'reportedByAgent'> | null
  modelRisk: Plan['risk'] | null
  /** What the workstation decided under its own policy. */
  local: Pick<Decision, 'mode' | 'score' | 'approvalsNeeded'> | null
}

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

/** A reported verdict, cut down to what its own details and the revision's source allow. */
export function credibleVerdict(verdict: Verdict, { gaming }: Inspection): Verdict {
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

function mergeFiles(files: FileSummary[]): FileSummary[] {
  const byPath = Map.groupBy(files, (file) => `${file.renamedFrom ?? ''}\0${file.path}`)
  return [...byPath.values()].map((same) =>
    same.reduce((all, file) => ({
      ...all,
      kind: file.kind === 'deleted' ? file.kind : all.kind,
      added: all.added + file.added,
      removed: all.removed + file.removed,
      binary: all.binary || file.binary,
      test: file.test === 'existing' || all.test === 'new' ? file.test : all.test,
    })),
  )
}

const riskLevels = ['low', 'medium', 'high']

/** Several revisions as if they were one. Its evidence is that of the first proof that any of them fits. */
export function uniteFacts(parts: readonly Facts[]): Facts {
  const all = <T>(pick: (part: Facts) => T[]) => parts.flatMap(pick)
  // Skipped checks come between `failing` and `untested`.
  const rank = (part: Facts) => proofs.indexOf(proofOf(part)) - (part.evidence ? 0 : 0.5)
  const risks = all(({ modelRisk }) => (modelRisk ? [modelRisk] : []))
  const worst = parts.toSorted((a, b) => rank(a) - rank(b))[0]?.evidence ?? null
  const ofAll = (list: 'rewritten' | 'retired') => all((part) => part.evidence?.verdict[list] ?? [])
  return {
    files: mergeFiles(all(weighedFiles)),
    commands: all((part) => part.commands),
    madeExecutable: [...new Set(all((part) => part.madeExecutable))],
    inspection: {
      secrets: all((part) => part.inspection.secrets),
      destructive: all((part) => part.inspection.destructive),
      gaming: all((part) => part.inspection.gaming),
      shortcuts: all((part) => part.inspection.shortcuts),
    },
    engines: [...new Set(all((part) => part.engines))],
    bare: parts.some((part) => part.bare),
    // Each part's files are weighed already, by its own evidence.
    evidence: worst && {
      ...worst,
      verdict: {
        ...worst.verdict,
        harmlessTestEdits: [],
        rewritten: ofAll('rewritten'),
        retired: ofAll('retired'),
      },
    },
    modelRisk: risks.toSorted((a, b) => riskLevels.indexOf(b.level) - riskLevels.indexOf(a.level))[0] ?? null,
    // Each part already has to meet its own workstation's decision.
    local: null,
  }
}

import type { FileSummary } from '../change.ts'
import { type Coverage, type Mutants, proofs, type Verdict } from '../evidence.ts'
import { type Facts, proofOf, weighedFiles } from './facts.ts'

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

const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0)

function uniteCoverage(verdicts: (Verdict | undefined)[]): Coverage | null {
  const parts = verdicts.flatMap((verdict) => verdict?.coverage ?? [])
  if (parts.length < verdicts.length) return null
  return {
    changed: sum(parts.map(({ changed }) => changed)),
    run: sum(parts.map(({ run }) => run)),
    notRun: parts.flatMap(({ notRun }) => notRun),
    runBy: [],
  }
}

/** A part with no line to mutate has nothing to wait for. */
function uniteMutants(verdicts: (Verdict | undefined)[]): Mutants | null {
  const due = verdicts.filter((verdict) => verdict?.coverage?.changed !== 0)
  const parts = due.flatMap((verdict) => verdict?.mutants ?? [])
  if (parts.length < due.length) return null
  return {
    tried: sum(parts.map(({ tried }) => tried)),
    caught: sum(parts.map(({ caught }) => caught)),
    untried: sum(parts.map(({ untried }) => untried)),
    survived: parts.flatMap(({ survived }) => survived),
    caughtBy: [],
  }
}

/** Several revisions as if they were one. Its evidence is that of the first proof that any of them fits. */
export function uniteFacts(parts: readonly Facts[]): Facts {
  const all = <T>(pick: (part: Facts) => T[]) => parts.flatMap(pick)
  // Skipped checks come between `failing` and `untested`.
  const rank = (part: Facts) => proofs.indexOf(proofOf(part)) - (part.evidence ? 0 : 0.5)
  const risks = all(({ modelRisk }) => (modelRisk ? [modelRisk] : []))
  const worst = parts.toSorted((a, b) => rank(a) - rank(b))[0]?.evidence ?? null
  const verdicts = parts.map(({ evidence }) => evidence?.verdict)
  const ofAll = <T>(pick: (verdict: Verdict) => T[]) =>
    verdicts.flatMap((verdict) => (verdict ? pick(verdict) : []))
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
    // An agent answers for its own lines in its own part, unless only its word says that they are run.
    byAgent: parts.every(({ byAgent }) => byAgent) || parts.some(({ evidence }) => evidence?.reportedByAgent),
    bare: parts.some((part) => part.bare),
    // Each part's files are weighed already, by its own evidence.
    evidence: worst && {
      ...worst,
      checks: all(({ evidence }) => evidence?.checks ?? []),
      verdict: {
        ...worst.verdict,
        harmlessTestEdits: [],
        rewritten: ofAll(({ rewritten }) => rewritten),
        retired: ofAll(({ retired }) => retired),
        shortcuts: ofAll(({ shortcuts }) => shortcuts),
        missed: ofAll(({ missed }) => missed),
        unmeasured: ofAll(({ unmeasured }) => unmeasured),
        coverage: uniteCoverage(verdicts),
        mutants: uniteMutants(verdicts),
      },
    },
    modelRisk: risks.toSorted((a, b) => riskLevels.indexOf(b.level) - riskLevels.indexOf(a.level))[0] ?? null,
    // Each part already has to meet its own workstation's decision.
    local: null,
  }
}

// A coding agent that is a program of its own, such as OpenCode.
import type { Change } from './change.ts'
import type { Proof } from './evidence.ts'

/** How often a proof goes back to an agent before its work stands as it is. */
export const MOST_FEEDBACK_ROUNDS = 3

/** Set for an agent that Countersign runs, whose stop hook then has nothing to do. */
export const SUPERVISED_VARIABLE = 'COUNTERSIGN_SUPERVISED'

/** What an agent needs of the user's in order to reach its model. */
export interface AgentAccess {
  /** Its own files and folders, from the user's home. `movedBy` is the variable that names another place. */
  places: { path: string; movedBy?: string }[]
  variables: RegExp
}

export interface AgentProgram {
  /** As shown, with no path and no variable. */
  name: string
  /** The program's path, and its arguments. */
  argv: string[]
  env: Record<string, string>
  access: AgentAccess
  /** The command that signs its user in. */
  login: string | null
}

/** An agent's request for permission. */
export interface Question {
  id: string
  agent: string
  title: string
  detail: string
  options: { id: string; label: string; allows: boolean; always: boolean }[]
}

/** One agent's go at a task. */
export interface Attempt {
  agent: string
  changeId: string | null
  /** Why it did not finish. */
  problem: string | null
  /** How often its proof went back to it. */
  rounds: number
}

const proofOrder: Proof[] = ['proven', 'passing', 'untested', 'failing']

/** Lower is better, and an earlier figure outweighs all later ones. */
function shortcomings({ proof, status, evidence, decision, files }: Change): number[] {
  const verdict = evidence?.verdict
  const { coverage, mutants } = verdict ?? {}
  return [
    Number(proof === 'failing' || status === 'blocked'),
    Number(Boolean(verdict?.shortcuts.length)),
    proofOrder.indexOf(proof),
    verdict?.rewritten.length ?? 0,
    verdict?.stillFailing.length ?? 0,
    verdict?.unmeasured.length ?? 0,
    coverage ? coverage.changed - coverage.run : 0,
    mutants?.survived.length ?? 0,
    decision.score,
    files.reduce((lines, { added, removed, test }) => lines + (test ? 0 : added + removed), 0),
  ]
}

/** The best proved first, and those with no change last. */
export function rankAttempts(attempts: readonly Attempt[], changes: readonly Change[]): Attempt[] {
  const figures = new Map<string | null, number[]>(changes.map((change) => [change.id, shortcomings(change)]))
  return attempts.toSorted((a, b) => {
    const [ours, theirs] = [figures.get(a.changeId), figures.get(b.changeId)]
    if (!ours || !theirs) return Number(!ours) - Number(!theirs)
    return ours.map((figure, index) => figure - (theirs[index] ?? 0)).find(Boolean) ?? 0
  })
}

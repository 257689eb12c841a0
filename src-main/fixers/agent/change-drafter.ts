import { hunksOf } from '../../core/edits/line-diff.ts'
import type { Plan } from '../../core/model.ts'
import type { Draft, Trial, EditSession } from '../../core/ports.ts'
import { weaknessFeedback } from '../../core/strength.ts'
import { count, firstFew } from '../../core/words.ts'
import type { WorkInput } from './api.ts'
import { isRedOnPurpose } from './debugging/red-on-purpose.ts'
import type { FindingLog } from './findings.ts'

export type Description = Pick<Draft, 'title' | 'reason' | 'commands' | 'modelRisk'>

interface Terms {
  /** Everything is kept as one change, at the end. */
  oneChange: boolean
  plan: Plan | null
  objection?: WorkInput['objection']
  /** The stronger model, once it has taken over. */
  author: () => string | undefined
}

/** A mutant that no test can catch would otherwise be asked about for ever. */
const MOST_ADVICE_ON_A_CHANGE = 2
const LONGEST_TITLE = 120
const LONGEST_REASON = 4000

/** Turns open edits into changes. */
export class ChangeDrafter {
  readonly #editSession: EditSession
  readonly #findings: FindingLog
  readonly #terms: Terms
  /** What the model last called the edits that are still open. */
  described: Description | null = null
  readonly keptPaths = new Set<string>()
  kept = 0
  readonly #advised = new Set<string>()

  constructor(editSession: EditSession, findings: FindingLog, terms: Terms) {
    this.#editSession = editSession
    this.#findings = findings
    this.#terms = terms
  }

  get oneChange(): boolean {
    return this.#terms.oneChange
  }

  /** It is to pin what the code does, so a test that fails is wrong. */
  get pinsBehaviour(): boolean {
    return this.#terms.objection !== undefined
  }

  /** null when nothing is open. */
  async trial(): Promise<Trial | null> {
    return (await this.#editSession.openEdits()).length > 0 ? this.#editSession.trial() : null
  }

  async objection(): Promise<string | null> {
    return (await this.#terms.objection?.()) ?? null
  }

  /** What the tests do not see of open edits that pass, unless the model has been told so already. Not masked. */
  async advice(): Promise<string | null> {
    if (this.#terms.objection || this.#advised.size >= MOST_ADVICE_ON_A_CHANGE) return null
    const trial = await this.trial()
    if (!trial || trial.verdict.proof === 'failing') return null
    const advice = weaknessFeedback((await this.#editSession.trial({ mutants: true })).verdict)
    if (!advice || this.#advised.has(advice)) return null
    this.#advised.add(advice)
    return advice
  }

  /** Keeps whatever is open, with the proof that it really has. */
  async keep(): Promise<void> {
    if (await this.objection()) return this.#editSession.discard()
    const trial = await this.trial()
    if (!trial) return
    const paths = (await this.#editSession.openEdits()).map(({ path }) => path)
    const { title, reason, commands, modelRisk } =
      (await this.#asReproduction(trial)) ?? this.described ?? this.#describe(trial, paths)
    const findingIds = trial.verdict.proof === 'failing' ? [] : await this.#findingsOnEditedLines(paths)
    await this.#editSession.keep({
      title: title.replace(/\s+/g, ' ').trim().slice(0, LONGEST_TITLE),
      reason: reason.slice(0, LONGEST_REASON),
      undescribed: this.described === null,
      commands: commands ?? this.#plannedCommands(),
      findingIds,
      modelRisk: modelRisk ?? this.#terms.plan?.risk,
      authorName: this.#terms.author(),
    })
    this.#findings.close(findingIds)
    for (const path of paths) this.keptPaths.add(path)
    this.described = null
    this.#advised.clear()
    this.kept += 1
  }

  /** Whatever the plan or the model calls it, a failing test alone has fixed nothing. */
  async #asReproduction(trial: Trial): Promise<Description | null> {
    if (!(await isRedOnPurpose(this.#editSession, trial))) return null
    const names = firstFew(trial.verdict.regressed)
    return {
      title: 'Add a failing test, with no fix',
      reason: `It fails on the code as it is: ${names}. No other test broke.`,
    }
  }

  #describe({ verdict }: Trial, paths: string[]): Description {
    const measured = verdict.reasons.join(' ')
    const { plan } = this.#terms
    if (plan)
      return {
        title: plan.summary,
        reason: [...plan.steps.map((step) => `- ${step}`), '', measured].join('\n'),
      }
    const what = verdict.proof === 'proven' ? `Fix ${count(verdict.fixed.length, 'failing test')} in` : 'Edit'
    return { title: `${what} ${firstFew(paths, 2)}`, reason: measured }
  }

  /** They go with the first change. Countersign runs the tests itself. */
  #plannedCommands(): string[] {
    const planned = this.kept === 0 ? (this.#terms.plan?.commands ?? []) : []
    return planned.filter((command) => command !== this.#editSession.checks.test?.command)
  }

  /** Findings are placed in the user's files, so the edits are measured against those too. */
  async #findingsOnEditedLines(paths: string[]): Promise<string[]> {
    const open = this.#findings.open.filter(({ path }) => paths.includes(path))
    const edits = (await this.#editSession.workspace.edits()).filter((edit) =>
      open.some(({ path }) => path === edit.path),
    )
    return edits.flatMap((edit) => {
      const hunks = hunksOf(edit)
      const isEdited = (from: number, to: number) =>
        hunks.some(({ oldStart, oldLines }) => oldStart <= to && from < oldStart + Math.max(oldLines, 1))
      return open
        .filter(({ path, line, endLine }) => path === edit.path && isEdited(line, endLine))
        .map(({ id }) => id)
    })
  }
}

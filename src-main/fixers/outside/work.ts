import { randomUUID } from 'node:crypto'
import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  StopReason,
} from '@agentclientprotocol/sdk'
import { stepBetween } from '../../core/edits/edit-stack.ts'
import { type AgentProgram, MOST_FEEDBACK_ROUNDS, type Question } from '../../core/outside-agent.ts'
import type { Draft, EditSession, Masker, SandboxedProcess, Workspace } from '../../core/ports.ts'
import { Refusal } from '../../core/refusal.ts'
import type { RunEnd } from '../../core/run.ts'
import { sections } from '../agent/prompts.ts'
import { Allowance, TimeUp } from './allowance.ts'
import { captureAgentEdits } from './capture.ts'
import { AgentConnection } from './connection.ts'
import { type Assignment, openingPrompt, proofPrompt } from './prompts.ts'
import { shortened, type ToolUse, Transcript } from './transcript.ts'

export interface OutsideTerms {
  program: AgentProgram
  assignment: Assignment
  /** The session that a reply continues, and what to say first if the agent no longer has it. */
  earlier?: { sessionId: string; briefing: string }
  draft: Omit<Draft, 'reason'>
  seconds: number
  masker: Masker
  /** For the agent alone. */
  workspace: Workspace
  start(): Promise<SandboxedProcess>
  toolUsed(use: ToolUse): Promise<void>
  /** Gives the option that the user chose, or null once `signal` is aborted. */
  ask(question: Question, signal: AbortSignal): Promise<string | null>
}

export interface OutsideResult {
  end: RunEnd
  problem: string | null
  lastWords: string
  changeId: string | null
  sessionId: string
  rounds: number
}

const earlyStops: Partial<Record<StopReason, [RunEnd, string]>> = {
  max_tokens: ['over_budget', "stopped at its model's token limit"],
  max_turn_requests: ['over_budget', 'stopped at its own limit of steps'],
  refusal: ['stuck', 'refused the task'],
  cancelled: ['stuck', 'stopped before it was done'],
}

/**
 * One agent's work on a task. It has a workspace to itself, so that neither it nor anything that it has left
 * running can write where its work is being proved.
 */
class OutsideWork {
  readonly result: OutsideResult = {
    end: 'done',
    problem: null,
    lastWords: '',
    changeId: null,
    sessionId: '',
    rounds: 0,
  }
  readonly #editSession: EditSession
  readonly #terms: OutsideTerms
  readonly #workspace: Workspace
  readonly #transcript: Transcript

  constructor(editSession: EditSession, terms: OutsideTerms) {
    this.#editSession = editSession
    this.#terms = terms
    this.#workspace = terms.workspace
    this.#transcript = new Transcript(terms.workspace.root, terms.masker.mask, {
      line: async (line) => editSession.note({ ...line, text: `${terms.program.name}: ${line.text}` }),
      toolUsed: (use) => terms.toolUsed(use),
    })
  }

  /** What it has written is kept however it ends, unless the run was cancelled. */
  async carryOut(): Promise<OutsideResult> {
    const editSession = this.#editSession
    for (const step of [() => this.#converse(), () => this.#collect()]) {
      try {
        await step()
      } catch (error) {
        editSession.signal.throwIfAborted()
        if (!(error instanceof Refusal || error instanceof TimeUp)) throw error
        this.result.end = error instanceof TimeUp ? 'over_budget' : 'failed'
        this.result.problem = await this.#transcript.clean(error.message, 1500)
      }
    }
    if ((await editSession.openEdits()).length === 0) return this.result
    editSession.progress({ phase: 'prove', label: `Proving what ${this.#terms.program.name} wrote` })
    const reason = sections(this.result.problem, this.result.lastWords)
    const { changeId } = await editSession.keep({ ...this.#terms.draft, reason })
    return { ...this.result, changeId }
  }

  async #converse(): Promise<void> {
    const { program, seconds, assignment } = this.#terms
    const editSession = this.#editSession
    editSession.progress({ phase: 'agent', label: `Starting ${program.name}` })
    using allowance = new Allowance(program.name, seconds)
    const over = new AbortController()
    using _questions = { [Symbol.dispose]: () => over.abort() }
    const signal = AbortSignal.any([editSession.signal, allowance.signal])
    await using agent = new AgentConnection(program, await this.#terms.start(), signal, {
      update: (update) => this.#transcript.add(update),
      permission: (request) =>
        allowance.paused(() => this.#ask(request, AbortSignal.any([signal, over.signal]))),
    })
    for (let prompt = await this.#open(agent); ; this.result.rounds++) {
      editSession.progress({ phase: 'agent', label: `${program.name} is working on the task` })
      this.#transcript.lastWords = ''
      const stop = earlyStops[await agent.prompt(prompt).finally(() => this.#transcript.endTurn())]
      this.result.lastWords = await this.#transcript.clean(this.#transcript.lastWords, 4000)
      if (stop)
        return void Object.assign(this.result, { end: stop[0], problem: `${program.name} ${stop[1]}.` })
      const feedback = await allowance.paused(async () => {
        const wroteMore = await this.#collect()
        if (!wroteMore || this.result.rounds === MOST_FEEDBACK_ROUNDS) return null
        if ((await editSession.openEdits()).length === 0) return null
        editSession.progress({ phase: 'prove', label: `Proving what ${program.name} wrote` })
        return proofPrompt(await editSession.trial({ mutants: true }), assignment.openedTests)
      })
      if (!feedback) return
      editSession.note({
        kind: 'step',
        outcome: 'ok',
        text: `Sent the proof back to ${program.name}`,
        detail: feedback,
      })
      prompt = feedback
    }
  }

  /** Opens its session, and gives the first prompt. */
  async #open(agent: AgentConnection): Promise<string> {
    const { program, assignment, earlier } = this.#terms
    const { root } = this.#workspace
    const greeting = await agent.greet()
    const resumed = earlier !== undefined && (await agent.resume(greeting, root, earlier.sessionId))
    if (!resumed) await agent.begin(root)
    this.result.sessionId = agent.sessionId
    if (resumed) return assignment.request
    if (earlier) {
      const text = `${program.name} could not continue its session, so a new one is told of the task and the change`
      this.#editSession.note({ kind: 'step', outcome: 'ok', text })
    }
    return sections(earlier?.briefing, openingPrompt(assignment, this.#editSession.checks.test?.command))
  }

  /** Brings what it wrote to where it is proved. false when nothing is new. */
  async #collect(): Promise<boolean> {
    const { workspace } = this.#editSession
    for (const { path, reason } of await captureAgentEdits(this.#workspace))
      this.#editSession.note({
        kind: 'tool',
        outcome: 'refused',
        text: `The edit to ${path} was undone`,
        detail: reason,
      })
    const edits = await this.#workspace.edits()
    if (stepBetween(await workspace.edits(), edits).length === 0) return false
    await workspace.setEdits(edits)
    return true
  }

  async #ask(
    { toolCall, options }: RequestPermissionRequest,
    signal: AbortSignal,
  ): Promise<RequestPermissionResponse> {
    const question: Question = {
      id: randomUUID(),
      agent: this.#terms.program.name,
      ...(await this.#transcript.describe(toolCall)),
      options: options.map(({ optionId, name, kind }) => ({
        id: optionId,
        label: shortened(name, 80),
        allows: kind.startsWith('allow'),
        always: kind.endsWith('always'),
      })),
    }
    const optionId = await this.#terms.ask(question, signal)
    if (!question.options.some(({ id, allows }) => id === optionId && allows))
      this.#transcript.refused(toolCall)
    return { outcome: optionId === null ? { outcome: 'cancelled' } : { outcome: 'selected', optionId } }
  }
}

export async function workOutside(editSession: EditSession, terms: OutsideTerms): Promise<OutsideResult> {
  await terms.workspace.setEdits(await editSession.workspace.edits())
  return new OutsideWork(editSession, terms).carryOut()
}

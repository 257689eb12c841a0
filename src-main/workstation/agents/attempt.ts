import { once } from 'node:events'
import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import { type AgentProgram, type Attempt, rankAttempts } from '../../core/outside-agent.ts'
import type { Workspace } from '../../core/ports.ts'
import { count } from '../../core/words.ts'
import type { Fixer } from '../../fixers/fixer.ts'
import { findAgent } from '../../fixers/outside/find.ts'
import type { OutsideTerms } from '../../fixers/outside/work.ts'
import { prepareProject } from '../../runners/prepare.ts'
import { quoted } from '../../runners/shell.ts'
import { startAgent } from '../../sandbox/agent/start.ts'
import { acquireWorkspace } from '../../workspace/workspaces.ts'
import { checkSettingsOf } from '../projects/check-settings.ts'
import type { ActiveRun, RunOutcome } from '../runs/active-run.ts'
import { fixing, type FixingOptions } from '../runs/fixing.ts'
import { settingsOf } from '../settings/current.ts'
import { agentPath } from './list.ts'
import { askRequester } from './questions.ts'

/** What is kept with an outside agent's change, so that a reply can continue its session. */
export const outsideConversation = z.object({
  /** The name or command as it was given, and the folder that it was given in. */
  agent: z.string(),
  from: z.string(),
  task: z.string(),
  openedTests: z.array(z.string()),
  sessionId: z.string(),
})

export interface ChosenAgent {
  agent: string
  from: string
  program: AgentProgram
}

export const chooseAgent = async (agent: string, from: string): Promise<ChosenAgent> => ({
  agent,
  from,
  program: await findAgent(agent, from, await agentPath()),
})

export type Job = Pick<OutsideTerms, 'assignment' | 'earlier' | 'draft'> & { task: string }

const asWord = process.platform === 'win32' ? (word: string) => `"${word}"` : quoted

async function startIn(
  { context, project }: ActiveRun,
  program: AgentProgram,
  workspace: Workspace,
  signal: AbortSignal,
) {
  const { home } = context
  const settings = { ...(await checkSettingsOf(context, project)), allowNetwork: true }
  const prepared = await prepareProject({ root: workspace.projectRoot, home, settings }, {}, [])
  const command = program.argv.map(asWord).join(' ')
  return startAgent({ project: prepared, home, program, command }, workspace, signal)
}

function outsideFixer(
  run: ActiveRun,
  { agent, from, program }: ChosenAgent,
  job: Job,
  options: FixingOptions,
): Fixer {
  const { context } = run
  const { name } = program
  return {
    author: { engine: 'agent', name },
    fullTrials: true,
    async fix(editSession) {
      const { workOutside } = await import('../../fixers/outside/work.ts')
      // Agents file their sessions under the folder's path.
      const workspace = await acquireWorkspace(context.home, run.project.path, options.signal, 'agent-')
      await using _held = { [Symbol.asyncDispose]: () => workspace.release() }
      run.update({ filesScanned: (await workspace.list()).length })
      const { end, problem, lastWords, changeId, sessionId, rounds } = await workOutside(editSession, {
        ...job,
        program,
        masker: options.masker,
        seconds: options.timeLimitSeconds ?? (await settingsOf(context)).budget.seconds,
        workspace,
        async start() {
          const data = { agent: name, command: await options.masker.mask(program.argv.join(' ')) }
          await context.report({ action: 'agent.started', summary: `Started ${name}`, ...run.ids, data })
          return startIn(run, program, workspace, options.signal)
        },
        ask: (question, signal) => askRequester(run, question, signal),
        toolUsed: ({ kind, paths: [path = null], outcome }) =>
          context.report({
            action: 'tool.called',
            summary: `${name}: ${kind}${path ? ` ${path}` : ''}: ${outcome}`.replaceAll(/\s/g, ' '),
            ...run.ids,
            data: { agent: name, name: kind, path, outcome },
          }),
      })
      const attempt: Attempt = { agent: name, changeId, problem, rounds }
      run.update({ attempts: rankAttempts([...(run.state.attempts ?? []), attempt], run.state.changes) })
      const proof = run.state.changes.find(({ id }) => id === changeId)?.proof
      return {
        end,
        // Its own account is passed on only when the measurements do not speak against it.
        remarks: [
          problem ?? (lastWords && proof !== 'failing' ? `${name} says: ${lastWords.slice(0, 300)}` : ''),
        ],
        conversation: {
          agent,
          from,
          task: job.task,
          openedTests: job.assignment.openedTests,
          sessionId,
        } satisfies z.input<typeof outsideConversation>,
      }
    },
  }
}

/** Two commands for one agent, such as with two models, must be told apart. */
function distinct(chosen: ChosenAgent[]): ChosenAgent[] {
  return chosen.map((each, index) => {
    const { name } = each.program
    const earlier = chosen.slice(0, index).filter(({ program }) => program.name === name).length
    return earlier === 0 ? each : { ...each, program: { ...each.program, name: `${name} (${earlier + 1})` } }
  })
}

/** The run's changes once their mutants are in, since those count in the ranking. */
async function withMutants(run: ActiveRun, signal: AbortSignal): Promise<Change[]> {
  const { gate, followUps } = run.context
  const ids = run.state.changes.map(({ id }) => id)
  run.progress({ phase: 'prove', label: 'Ranking the changes' })
  signal.throwIfAborted()
  await Promise.race([
    Promise.all(ids.flatMap((id) => followUps.pending.get(id)?.ended.promise ?? [])),
    once(signal, 'abort'),
  ])
  return Promise.all(ids.map((id) => gate('change.show', { id })))
}

/** Gives each agent the same job on the same files, one after another, and ranks what they wrote. */
export async function attemptWith(
  run: ActiveRun,
  chosen: ChosenAgent[],
  job: Job,
  options: FixingOptions,
): Promise<RunOutcome> {
  const agents = distinct(chosen)
  run.update({ attempts: [] })
  for (const { program } of agents) {
    const text = `${program.name} talks to its own provider. What it reads in the project goes there, with no secret masked.`
    run.note({ kind: 'step', outcome: 'ok', text })
  }
  const outcomes: RunOutcome[] = []
  for (const agent of agents) {
    options.signal.throwIfAborted()
    outcomes.push(await fixing(run, options, [outsideFixer(run, agent, job, options)]))
  }
  const [first = { end: 'done', remarks: [] }] = outcomes
  if (agents.length === 1) return first
  const { notices, checked } = run.state
  const changes = await withMutants(run, options.signal)
  const attempts = rankAttempts(run.state.attempts ?? [], changes)
  run.update({
    attempts,
    changes: attempts.flatMap(({ changeId }) => changes.filter(({ id }) => id === changeId)),
    notices: [...new Map(notices.map((notice) => [notice.message, notice])).values()],
    checked: [...new Set(checked)],
  })
  // They are never applied together.
  run.measured(null)
  const ranking = `Of ${count(agents.length, 'agent')}, ${attempts[0]?.agent} ranks first.`
  return {
    end: changes.length > 0 ? 'done' : first.end,
    remarks: [changes.length > 0 ? ranking : '', ...attempts.map(({ problem }) => problem ?? '')],
  }
}

import { join } from 'node:path'
import { z } from 'zod'
import { behaviourSentence, describeDifference } from '../../core/behaviour.ts'
import type { Change } from '../../core/change.ts'
import { testCheckOf } from '../../core/check.ts'
import { MOST_FEEDBACK_ROUNDS } from '../../core/outside-agent.ts'
import type { Project } from '../../core/project.ts'
import { digestOf } from '../../core/revision.ts'
import { proofPrompt } from '../../fixers/outside/prompts.ts'
import { exists } from '../../platform/files.ts'
import { topOf } from '../../project/git-trees.ts'
import { gitPosition } from '../../project/git.ts'
import { hookedFolders } from '../../project/hooks/install.ts'
import { findBase } from '../../project/work/base.ts'
import { readWork } from '../../project/work/read.ts'
import { proveInPlace } from '../changes/work.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { setTrust } from '../projects/trust.ts'
import { hookedAgents, type StopAnswer, stopHookFormats } from './stop-hook-formats.ts'

const input = z.object({
  path: folderPath.describe('Where the agent works'),
  agent: z.enum(hookedAgents),
  session: z.string().describe("The agent's own name for its conversation"),
  mustProve: z.boolean().default(false).describe('Work that no test proves goes back too'),
})

type Request = z.output<typeof input>

/** The work that was last proved in a folder, and how often in a row it has gone back to that session. */
interface Last {
  digest: string
  changeId: string
  rounds: number
  /** Its proof asked nothing of the agent. */
  sound: boolean
}

const UNPROVED =
  'Countersign found no test that fails without this work. Add one, or say why there can be none.'

const DIFFERENCES_SHOWN = 5

const isHookFile = (path: string) => Object.values(stopHookFormats).some(({ file }) => file === path)

async function instructionFor({ gate }: WorkstationContext, { id, proof }: Change, mustProve: boolean) {
  const evidence = await gate('change.evidence', { id })
  // A surviving mutant is no reason to keep an agent from stopping.
  const verdict = evidence && { ...evidence.verdict, mutants: null }
  const feedback = verdict && proofPrompt({ verdict, tests: testCheckOf(evidence.checks) ?? null })
  return feedback ?? (mustProve && proof === 'passing' ? UNPROVED : null)
}

/** Work that passes is judged once its behaviour has been compared. */
async function withBehaviour(context: WorkstationContext, change: Change): Promise<Change> {
  if (change.proof !== 'failing') await context.followUps.pending.get(change.id)?.ended.promise
  return context.gate('change.show', { id: change.id })
}

function behaviourLines({ evidence }: Change): string[] {
  const sentence = evidence && behaviourSentence(evidence.verdict)
  const differences = evidence?.verdict.behaviour?.differences.slice(0, DIFFERENCES_SHOWN) ?? []
  return sentence ? [sentence, ...differences.map(describeDifference)] : []
}

const leftAsItIs = (changeId: string): StopAnswer => ({
  message: `Countersign still finds fault with this work. "countersign show ${changeId}" says what.`,
})

async function answerIn(
  context: WorkstationContext,
  project: Project,
  request: Request,
): Promise<StopAnswer> {
  const { agent, session } = request
  const base = await findBase(project.path, 'branch')
  const work = await readWork(project.path, base)
  const digest = digestOf({ edits: work.edits, commands: [], barePatch: null })
  const key = `stop-hook/${agent}/${project.path}/`
  const recall = async (who: string) =>
    JSON.parse((await context.cache.get(key + who)) ?? 'null') as Last | null
  const [inFolder, last] = await Promise.all([recall(''), recall(`session/${session}`)])
  const remember = (now: Last) =>
    Promise.all(['', `session/${session}`].map((who) => context.cache.set(key + who, JSON.stringify(now))))
  if (work.edits.every(({ path }) => isHookFile(path))) {
    if (last?.rounds) await remember({ ...last, rounds: 0 })
    return {}
  }
  if (inFolder?.digest === digest && inFolder.sound) {
    await remember(inFolder)
    return {}
  }
  // It has been told of this very work, and has chosen to leave it.
  if (last?.digest === digest) {
    await remember({ ...last, rounds: 0 })
    return last.rounds > 0 ? leftAsItIs(last.changeId) : {}
  }

  const { name } = stopHookFormats[agent]
  // Installing the hook was the consent, and it serves every worktree of the clone.
  const trusted = project.trusted === null ? await setTrust(context, project, true) : project
  const found = { ...base, ...work, notes: [...base.notes, ...work.omitted], agent: name }
  const change = await withBehaviour(context, await proveInPlace(context, trusted, found))
  const instruction = await instructionFor(context, change, request.mustProve)
  const rounds = instruction ? ((last?.rounds ?? 0) + 1) % (MOST_FEEDBACK_ROUNDS + 1) : 0
  await remember({ digest, changeId: change.id, rounds, sound: !instruction })
  if (instruction) return rounds > 0 ? { instruction } : leftAsItIs(change.id)
  const why = change.proof === 'untested' ? ` ${change.evidence?.verdict.reasons[0] ?? ''}` : ''
  const verdict = `Countersign: this work is ${change.proof}.${why} "countersign show ${change.id}" has the rest.`
  return { message: [verdict, ...behaviourLines(change)].join('\n') }
}

export const proveOnStop = workstationUseCase({
  summary: 'Prove the work of an agent that says it is done, and give its next instruction, if there is one.',
  attempt: 'prove work',
  needs: 'run',
  withheld: true,
  input,
  async handler(request, context): Promise<StopAnswer> {
    // Before the first commit there is no old code to compare with.
    if (!(await gitPosition(request.path))) return {}
    const top = await topOf(request.path)
    const answers: StopAnswer[] = []
    const hooked = await hookedFolders(top, request.agent)
    for (const folder of (hooked.length > 0 ? hooked : ['.']).map((within) => join(top, within)))
      if (await exists(folder))
        answers.push(await answerIn(context, await openProject(context, folder), request))
    const all = (part: keyof StopAnswer) => answers.flatMap((answer) => answer[part] ?? []).join('\n\n')
    return { instruction: all('instruction'), message: all('message') }
  },
})

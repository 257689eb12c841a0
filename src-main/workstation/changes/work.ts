import { existsSync } from 'node:fs'
import { z } from 'zod'
import { openStatuses } from '../../core/approvals/change-state.ts'
import type { Change } from '../../core/change.ts'
import { foldRenames } from '../../core/edits/line-diff.ts'
import type { Project, WorkStatus } from '../../core/project.ts'
import { Refusal } from '../../core/refusal.ts'
import { digestOf, type FileEdit, type Work, workSources } from '../../core/revision.ts'
import { titleFor } from '../../core/title.ts'
import { commitMessages, gitPosition } from '../../project/git.ts'
import { type Base, findBase } from '../../project/work/base.ts'
import { missingFromGit, readWork, type WorkEdits } from '../../project/work/read.ts'
import { foldersOfProject } from '../../store/workstation/folders.ts'
import { originOf } from '../../store/workstation/origins.ts'
import { folderPath, someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { asProof } from '../jobs/proof.ts'
import { openProject } from '../projects/open.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { revisionOf } from './current-edits.ts'
import { proveIfTrusted } from './measure.ts'
import { renewEvidence, submit } from './submit.ts'

export const BRANCH_MEANS =
  'branch: everything since the branch left the default branch, uncommitted and untracked files included'

export const sinceRef = z.string().min(1).max(500).optional()

const input = z
  .object({
    projectId: someId,
    path: folderPath.optional().describe('Which clone of the project; by default the one opened last'),
    source: z.enum(workSources).default('branch').describe(BRANCH_MEANS),
    since: sinceRef.describe('With the source "since": the git ref to compare with'),
  })
  .refine(({ source, since }) => (source === 'since') === (since !== undefined), {
    path: ['since'],
    error: 'goes with the source "since", which needs it',
  })

async function folderOf({ store }: WorkstationContext, { projectId, path }: z.output<typeof input>) {
  const known = (await foldersOfProject(store.db, projectId)).map((row) => row.path)
  const found = known.find((each) => each === (path ?? each) && existsSync(each))
  if (found) return found
  throw new Refusal(
    'not_found',
    `No folder on this computer is known to hold the project ${projectId}. Open it first.`,
  )
}

function nothingToProve({ source, base, notes }: Base): Refusal {
  const why = source === 'staged' ? 'nothing is staged' : `the folder does not differ from ${base.name}`
  const next =
    source === 'staged' || source === 'since'
      ? []
      : ['"countersign prove --since HEAD~1" proves the last commit.']
  return new Refusal('invalid', [`There is nothing to prove: ${why}.`, ...notes, ...next].join(' '))
}

export async function workIn(root: string, base: Base): Promise<Base & WorkEdits> {
  const work = await readWork(root, base, base.commit)
  const notes = [...base.notes, ...work.omitted]
  if (work.edits.length === 0) throw nothingToProve({ ...base, notes })
  return { ...base, ...work, notes }
}

function statusOf(
  { source, base, edits, notes }: Base & WorkEdits,
  branch: string | null,
): WorkStatus & { digest: string } {
  const files = foldRenames(edits).length
  const kind = source === 'branch' && base.name === 'HEAD' ? 'uncommitted' : source
  const digest = digestOf({ edits, commands: [], barePatch: null })
  return { kind, base, branch, files, digest, whyNot: null, notes }
}

function summaryOf(edits: FileEdit[]): string {
  const files = foldRenames(edits)
  const [only] = files
  return files.length === 1 && only?.renamedFrom
    ? `Rename ${only.renamedFrom} to ${only.path}`
    : titleFor(files, null)
}

/** This actor's open change that the work is a later state of. */
async function earlierProof(context: WorkstationContext, project: Project, work: Work, digest: string) {
  const open = await context.gate('change.list', { projectId: project.id, status: openStatuses })
  const own: Change[] = []
  for (const change of open) {
    const mine = change.work && change.requester === context.actor.id && !change.refusals.revise
    if (mine && (await originOf(context.store.db, change.id))?.path === project.path) own.push(change)
  }
  const branch = project.git?.branch
  const onBranch = own.filter(({ git }) => git?.branch === branch)
  const sameBase = onBranch.filter((change) => change.work?.base.commit === work.base.commit)
  // What is staged or pushed is proved beside the rest, often in a hook, and must not cost that its approvals.
  const placeOf = (each: Work | null) =>
    each?.commit ? 'commit' : each?.source === 'staged' ? 'index' : 'folder'
  const alike = (change: Change) => placeOf(change.work) === placeOf(work)
  const same = own.find((change) => change.digest === digest) ?? sameBase.find(alike)
  if (same || !branch) return same ?? null
  // The base has moved. Work that has become part of it keeps its change, and rebased work gets a new revision.
  const latest = onBranch.find((change) => change.work?.source === work.source && alike(change))
  if (!latest) return null
  const { edits } = await revisionOf(context, latest)
  return (await missingFromGit(project.path, work.base.commit, edits)).length > 0 ? latest : null
}

export async function proveInPlace(
  context: WorkstationContext,
  project: Project,
  /** `agent` names the one that wrote it. */
  found: Base & WorkEdits & { agent?: string },
  revising?: Change,
): Promise<Change> {
  refuseUntrusted(project)
  if (!context.proof)
    return asProof(context, project, (listed) => proveInPlace(listed, project, found, revising))
  const { source, base, commit, edits, toOld, toNew, omitted, agent } = found
  const work = { source, base, commit }
  const status = statusOf(found, project.git?.branch ?? null)
  context.emit({ type: 'work', projectPath: project.path, status })
  const { title, reason } = await commitMessages(project.path, base.commit, project.git?.commit ?? 'HEAD')
  const byPerson = context.actor.role !== 'agent'
  const { proofResult, onKept } = await proveIfTrusted(
    context,
    { project, testCommand: null, vouched: byPerson, ownCode: byPerson && !agent },
    toOld,
    toNew,
    toOld,
  )
  const { digest } = status
  const revises = revising ?? (await earlierProof(context, project, work, digest))
  if (proofResult && revises?.digest === digest && !revises.stale) {
    // A person's proof of the same bytes counts for more than an agent's.
    if (!byPerson && revises.evidence?.reportedByAgent === false) return revises
    return renewEvidence(context, revises, { proofResult, onKept })
  }
  return submit(context, {
    project,
    title: title?.slice(0, 2000) ?? summaryOf(edits),
    // Whoever approves it should know what it lacks.
    reason: [reason.slice(0, 20_000), ...omitted].join('\n\n'),
    author: agent ? { engine: 'agent', name: agent } : { engine: 'outside', name: context.actor.name },
    edits,
    commands: [],
    dependsOn: [],
    proofResult,
    onKept,
    revises,
    testCommand: null,
    work,
  })
}

/** Proves a change of work in place again, as that work is now, whether or not it has been committed since. */
export async function proveAgain(context: WorkstationContext, project: Project, change: Change, work: Work) {
  if (work.commit)
    return proveInPlace(
      context,
      { ...project, git: change.git },
      await workIn(project.path, { ...work, notes: [] }),
      change,
    )
  const branch = change.git?.branch
  if (branch && branch !== project.git?.branch)
    throw new Refusal(
      'conflict',
      `"${change.title}" is work on the branch ${branch}. Switch to it, and prove it again.`,
    )
  // A branch may have been rebased. Other work is still compared with the commit that it began on.
  const follows = work.source === 'branch' && work.base.name !== 'HEAD'
  const now = await findBase(project.path, follows ? 'branch' : 'since', work.base.commit)
  const base = {
    ...now,
    source: work.source,
    base: follows ? now.base : { ...work.base, commit: now.base.commit },
  }
  return proveInPlace(context, project, await workIn(project.path, base), change)
}

export const workStatus = workstationUseCase({
  summary: "Say what there is to prove in a project's folder. Nothing is run or written.",
  attempt: 'look for work to prove',
  needs: 'read',
  input,
  async handler(request, context): Promise<WorkStatus> {
    const root = await folderOf(context, request)
    const branch = (await gitPosition(root))?.branch ?? null
    try {
      return statusOf(await workIn(root, await findBase(root, request.source, request.since)), branch)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return { kind: 'none', base: null, branch, files: 0, digest: null, whyNot: error.message, notes: [] }
    }
  },
})

export const proveWork = workstationUseCase({
  summary:
    "Prove the work in a project's folder where it lies, and give it as a change. Proving it again makes a new revision.",
  attempt: 'prove work',
  needs: 'run',
  input,
  async handler(request, context) {
    const project = await openProject(context, await folderOf(context, request))
    const work = await workIn(project.path, await findBase(project.path, request.source, request.since))
    return proveInPlace(context, project, work)
  },
})

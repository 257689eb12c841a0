import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Author, Change } from '../../core/change.ts'
import type { Plan } from '../../core/model.ts'
import type { Project } from '../../core/project.ts'
import { digestOf, encodeRevision, type FileEdit, type Work } from '../../core/revision.ts'
import { listUnsorted } from '../../project/list.ts'
import type { ProofResult } from '../../proof/session.ts'
import { saveOrigin } from '../../store/workstation/origins.ts'
import type { WorkstationContext } from '../context.ts'
import type { Measured } from './measure.ts'

export interface Proposal extends Measured {
  project: Project
  title: string
  reason: string
  author: Author
  edits: FileEdit[]
  commands: string[]
  dependsOn: string[]
  /** The change that this is a new revision of. */
  revises: Pick<Change, 'id' | 'digest'> | null
  testCommand: string | null
  work?: Work
  runId?: string
  modelRisk?: Plan['risk'] | undefined
  /** How the gate is to recognise a repeat of this request. */
  retry?: { idempotencyKey: string | undefined; deduplicate: boolean }
}

/** A patch can name any file in the folder, and its change then holds the whole of that file. */
async function ignoredFiles({ project, edits, author, work }: Proposal): Promise<string[] | undefined> {
  if (work || author.engine === 'lint' || author.engine === 'repair') return undefined
  const existing = edits.filter(({ path, base }) => base && existsSync(join(project.path, path)))
  const listed = new Set(existing.length > 0 ? await listUnsorted(project.path) : [])
  const ignored = existing.map(({ path }) => path).filter((path) => !listed.has(path))
  return ignored.length > 0 ? ignored : undefined
}

/** Sends a revision made on this computer to the gate, and remembers which folder it belongs to. */
export async function submit(context: WorkstationContext, proposal: Proposal): Promise<Change> {
  const { project, edits, commands, proofResult, revises } = proposal
  const ignored = await ignoredFiles(proposal)
  const revision = { edits, commands, git: project.git, barePatch: null, work: proposal.work, ignored }
  const change = await context.gate('gate.submit', {
    ...(revises && { changeId: revises.id, expectedDigest: revises.digest }),
    project: { id: project.id, name: project.name },
    runId: proposal.runId,
    title: proposal.title,
    reason: proposal.reason,
    author: proposal.author,
    dependsOn: proposal.dependsOn,
    revision: encodeRevision(revision),
    evidence: proofResult && { ...proofResult, digest: digestOf(revision) },
    modelRisk: proposal.modelRisk,
    ...proposal.retry,
  })
  await context.write(({ db }) => saveOrigin(db, change.id, project.path, proposal.testCommand))
  proposal.onKept?.(change)
  return change
}

/** Gives a change's latest revision the result of proving it again. It keeps its approvals. */
export async function renewEvidence(
  context: WorkstationContext,
  { id, digest }: Change,
  { proofResult, onKept }: Measured & { proofResult: ProofResult },
): Promise<Change> {
  const renewed = await context.gate('gate.attachEvidence', { id, evidence: { ...proofResult, digest } })
  onKept?.(renewed)
  return renewed
}

/**
 * The open change that this actor already has with the same content, given this proposal's evidence. It keeps
 * its approvals. null if there is none.
 */
export async function renewTwin(
  context: WorkstationContext,
  proposal: Proposal & { proofResult: ProofResult },
): Promise<Change | null> {
  const { project, edits, commands, author, dependsOn } = proposal
  const digest = digestOf({ edits, commands, barePatch: null })
  const open = await context.gate('change.list', {
    projectId: project.id,
    status: ['pending', 'approved', 'blocked'],
  })
  const twin = open.find(
    (change) =>
      change.digest === digest &&
      change.requester === context.actor.id &&
      change.author.engine === author.engine &&
      change.dependsOn.toSorted().join() === dependsOn.toSorted().join() &&
      !change.stale &&
      !change.refusals.revise,
  )
  if (!twin) return null
  const renewed = await renewEvidence(context, twin, proposal)
  await context.write(({ db }) => saveOrigin(db, twin.id, project.path, proposal.testCommand))
  return renewed
}

import { z } from 'zod'
import { type Change, isOwnCode } from '../../core/change.ts'
import type { Evidence } from '../../core/evidence.ts'
import { failsBeyond, lapsedFixes } from '../../core/faults.ts'
import type { Project } from '../../core/project.ts'
import { FailedAfterWriting, Refusal } from '../../core/refusal.ts'
import { digestOf, type FileEdit } from '../../core/revision.ts'
import { firstFew } from '../../core/words.ts'
import { explainFailure } from '../../platform/explain-failure.ts'
import { rebaseEdits } from '../../project/rebase.ts'
import { missingFromFolder, missingFromGit } from '../../project/work/read.ts'
import { originOf } from '../../store/workstation/origins.ts'
import { acquireWorkspace } from '../../workspace/workspaces.ts'
import { folderPath, someId, type WorkstationContext, workstationUseCase } from '../context.ts'
import { runInProject } from '../projects/terminal.ts'
import { refuseUntrusted } from '../projects/trust.ts'
import { commandsOf, inOrder, revisionOf } from './current-edits.ts'
import { otherBranchNotes } from './destination.ts'
import { locate, type Located } from './locate.ts'
import { proveIfTrusted } from './measure.ts'
import { refuseRivals } from './rivals.ts'
import { settleUnreported } from './settle.ts'
import { refuseUnsaved, unsavedFiles } from './unsaved.ts'
import { beforeWriting, writeUnderLease } from './write.ts'

const oneAtATime = 'Nothing was written. Apply them one at a time to see which one it is.'

async function refuseAsStale(
  context: WorkstationContext,
  { id, digest, title }: Change,
  reason: string,
): Promise<never> {
  await context.gate('gate.markStale', { id, digest, reason })
  throw new Refusal(
    'conflict',
    `"${title}" is stale, so nothing was written. ${reason} It needs a new revision.`,
  )
}

/** All the changes' edits, merged into the files as they are now. */
async function mergedEdits(
  context: WorkstationContext,
  root: string,
  changes: Change[],
): Promise<FileEdit[]> {
  const lists = await Promise.all(changes.map(async (change) => (await revisionOf(context, change)).edits))
  const merged = await rebaseEdits(root, lists)
  if (!('conflict' in merged)) return merged.edits
  const { index, path, reason } = merged.conflict
  const culprit = changes[index]
  const fitsAlone = !('conflict' in (await rebaseEdits(root, lists.slice(index, index + 1))))
  if (culprit && !fitsAlone) return refuseAsStale(context, culprit, reason)
  throw new Refusal('conflict', `Two of these changes edit the same lines of ${path}. ${oneAtATime}`)
}

/** The edits of work that was proved in place, if they are still where they were, or have been committed. */
async function editsInPlace(context: WorkstationContext, { path, git }: Project, change: Change) {
  const { edits } = await revisionOf(context, change)
  const missing = await (change.work?.source === 'staged'
    ? missingFromGit(path, null, edits)
    : missingFromFolder(path, edits))
  if (missing.length === 0 || (git && (await missingFromGit(path, git.commit, edits)).length === 0))
    return edits
  const branch = change.git?.branch
  const madeHere = (await originOf(context.store.db, change.id))?.path === path
  if (madeHere && branch === git?.branch)
    return refuseAsStale(context, change, `What was proved is no longer in ${firstFew(missing)}.`)
  const next = `Check out ${branch ?? 'that work'} first: applying it only records that it is there.`
  throw new Refusal(
    'conflict',
    `"${change.title}" was proved in place, and this folder does not hold it. ${next}`,
  )
}

async function alreadyProved(
  context: WorkstationContext,
  root: string,
  changes: Change[],
  edits: FileEdit[],
) {
  const evidence = changes.length === 1 ? changes[0]?.evidence : null
  if (evidence?.scope !== 'full' || evidence.reportedByAgent) return false
  const workspace = await acquireWorkspace(context.home, root, context.signal)
  try {
    await workspace.setEdits(edits)
    return (await workspace.treeHash()) === evidence.treeHash
  } finally {
    await workspace.release()
  }
}

/** Proof of the merged edits, or null when the evidence that the changes have is all that is owed. */
async function freshEvidence(
  context: WorkstationContext,
  located: Located,
  changes: Change[],
  edits: FileEdit[],
) {
  // Their approvers signed knowing that the checks were skipped.
  if (changes.every((change) => change.evidence === null)) return null
  if (await alreadyProved(context, located.project.path, changes, edits)) return null
  refuseUntrusted(located.project)
  const { proofResult } = await proveIfTrusted(
    context,
    { ...located, vouched: true, ownCode: changes.every(isOwnCode) },
    [],
    edits,
  )
  if (!proofResult) return null
  const { verdict } = proofResult
  const approved = changes.map(({ evidence }) => evidence?.verdict)
  const lapsed = lapsedFixes(approved, verdict)
  const reasons =
    lapsed.length > 0
      ? `What was shown as fixed would still fail: ${firstFew(lapsed)}.`
      : verdict.reasons.join(' ')
  const [only, ...others] = changes
  if (failsBeyond(approved, verdict)) {
    if (only && others.length === 0) return refuseAsStale(context, only, reasons)
    throw new Refusal('conflict', `Together these changes fail their checks. ${reasons} ${oneAtATime}`)
  }
  if (
    verdict.proof === 'untested' &&
    changes.some(({ proof }) => proof === 'proven' || proof === 'passing')
  ) {
    throw new Refusal(
      'conflict',
      `The checks must run again before this is applied, and they can't. ${reasons}`,
    )
  }
  return { ...proofResult, digest: digestOf({ edits, commands: [], barePatch: null }) } satisfies Evidence
}

/** Stops at the first command that fails, since later ones may rely on it. */
async function runCommands(context: WorkstationContext, { project }: Located, changes: Change[]) {
  const results: { command: string; exitCode: number | null }[] = []
  for (const change of changes) {
    for (const [index, command] of (await commandsOf(context, change)).entries()) {
      const exitCode = await runInProject(context, project, command, {
        action: 'command.ran',
        changeId: change.id,
      })
      results.push({ command: change.commands[index]!, exitCode })
      if (exitCode !== 0) return results
    }
  }
  return results
}

const applyInput = z.object({
  changes: z.array(z.object({ id: someId, digest: someId.optional() })).min(1),
  path: folderPath.optional(),
  unsaved: unsavedFiles,
})

async function applyChanges(input: z.output<typeof applyInput>, context: WorkstationContext) {
  await settleUnreported(context.store.db, context.home, () => context)
  const asked = await Promise.all(
    input.changes.map(async ({ id, digest }) => ({
      digest,
      change: await context.gate('change.show', { id }),
    })),
  )
  const changes = inOrder(asked.map(({ change }) => change))
  await refuseRivals(context, changes)
  const digestAskedFor = (change: Change) =>
    asked.find((entry) => entry.change === change)?.digest ?? change.digest
  const { policyVersion } = await context.gate('gate.checkApply', {
    changes: changes.map((change) => ({ id: change.id, digest: digestAskedFor(change) })),
  })
  // A team's server has checked this too, but what runs and is written here does not rest on its word.
  const moved = changes.find((change) => !change.digest.startsWith(digestAskedFor(change)))
  if (moved) throw new Refusal('conflict', `"${moved.title}" has moved on. Read it as it is now.`)

  const located = await locate(context, changes[0] as Change, input.path)
  if (changes.some((change) => change.commands.length > 0)) refuseUntrusted(located.project)
  const root = located.project.path
  const terms = (applied: Change[], evidence: Evidence | null) => ({
    kind: 'apply' as const,
    changes: applied.map(({ id, digest }) => ({ id, digest })),
    policyVersion,
    evidence,
    branch: located.project.git?.branch ?? null,
  })
  const inPlace = new Map<Change, FileEdit[]>()
  for (const change of changes.filter(({ work }) => work))
    inPlace.set(change, await editsInPlace(context, located.project, change))
  const toWrite = changes.filter((change) => !inPlace.has(change))
  const notes = otherBranchNotes(located.project, toWrite)
  const applied: Change[] = []
  if (toWrite.length > 0) {
    const edits = await mergedEdits(context, root, toWrite)
    await refuseUnsaved(root, edits, input.unsaved)
    const evidence = await freshEvidence(context, located, toWrite, edits)
    if (notes.length > 0 && evidence)
      notes.push(`The checks were run again there: ${evidence.verdict.proof}.`)
    if (edits.length === 0 && toWrite.some(({ files }) => files.length > 0))
      notes.push('The folder already held these edits, so no file was written.')
    applied.push(...(await writeUnderLease(context, root, edits, terms(toWrite, evidence))))
  }
  try {
    for (const [change, edits] of inPlace)
      applied.push(
        ...(await writeUnderLease(context, root, edits, terms([change], null), { alreadyThere: true })),
      )
    return {
      changes: changes.map((change) => applied.find(({ id }) => id === change.id) ?? change),
      commands: await runCommands(context, located, changes),
      notes,
    }
  } catch (error) {
    if (applied.length === 0) throw error
    const done = firstFew(applied.map(({ title }) => `"${title}"`))
    const { message } = explainFailure(error, 'finish', context.home)
    throw new FailedAfterWriting(
      error instanceof Refusal ? error.code : 'unavailable',
      `Applied ${done}, but what was to follow failed. ${message}`,
      { cause: error },
    )
  }
}

export const apply = workstationUseCase({
  summary:
    "Write approved changes to the project's folder, all or nothing, and then run their commands. Work that was proved in place is only recorded.",
  attempt: 'apply a change',
  needs: 'apply',
  input: applyInput,
  handler: (input, context) =>
    applyChanges(input, context).catch((error: unknown) => Promise.reject(beforeWriting(error, 'applied'))),
})

import { z } from 'zod'
import type { Change } from '../../core/change.ts'
import { pathsOf } from '../../core/decisions/facts.ts'
import type { SignedEdit, Uncovered } from '../../core/edits/signed-edits.ts'
import { type FileEdit, hashOf, type Revision } from '../../core/revision.ts'
import { editJobs } from '../../platform/edits.ts'
import { netEdits } from '../../project/git.ts'
import { learnEdits, newMasker } from '../../secrets/masking.ts'
import { folderPath, type WorkstationContext, workstationUseCase } from '../context.ts'
import { openProject } from '../projects/open.ts'
import { revisionToRead } from './current-edits.ts'

const LINES_SHOWN = 200
const CHARACTERS_SHOWN = 160

/** It was applied, or the gate would let it be: so not a bare patch, nor one that only an agent vouches for. */
const isSigned = ({ status, bare, stale, evidence, approvals }: Change) =>
  status === 'applied' || (!bare && stale === null && !(evidence?.reportedByAgent && approvals.length === 0))

async function signedChanges(context: WorkstationContext, projectId: string, paths: Set<string>) {
  const listed = await context.gate('change.list', {
    projectId,
    status: ['approved', 'applied'],
    limit: 10_000,
  })
  return listed
    .filter((change) => isSigned(change) && pathsOf(change).some((path) => paths.has(path)))
    .toSorted((a, b) => a.updatedAt.localeCompare(b.updatedAt))
}

/** A Viewer gets files with secrets masked. The repository has their real bytes, which their hashes vouch for. */
function unmaskedBy(inRange: FileEdit[], { edits, masked = [] }: Revision): FileEdit[] {
  return edits.map((edit) => {
    const hashes = masked.find(({ path }) => path === edit.path)
    const real = hashes && inRange.find(({ path }) => path === edit.path)
    const isIt = real && hashOf(real.base) === hashes.before && hashOf(real.next) === hashes.after
    return isIt ? { ...edit, base: real.base, next: real.next } : edit
  })
}

export const verifyRange = workstationUseCase({
  summary: 'Check that approved revisions account for every edit in a git range.',
  attempt: 'verify a git range',
  needs: 'read',
  input: z.object({ path: folderPath, range: z.string().min(1).describe('BASE..HEAD') }),
  async handler({ path, range }, context) {
    const project = await openProject(context, path)
    const { edits } = await netEdits(project.path, range)
    const paths = new Set(edits.map((edit) => edit.path))
    const changes = await signedChanges(context, project.id, paths)
    const signed: SignedEdit[] = []
    for (const change of changes)
      for (const edit of unmaskedBy(edits, await revisionToRead(context, change)))
        signed.push({ changeId: change.id, edit })
    const signedByPath = Map.groupBy(signed, ({ edit }) => edit.path)

    const used = new Set<string>()
    const uncovered: Uncovered[] = []
    let uncoveredCount = 0
    for (const edit of edits) {
      const candidates = signedByPath.get(edit.path) ?? []
      const coverage = await editJobs.run('coverEdit', [edit, candidates], context.signal)
      for (const id of coverage.changeIds) used.add(id)
      uncoveredCount += coverage.uncovered.length
      const shown = coverage.uncovered.slice(0, LINES_SHOWN - uncovered.length)
      if (shown.length === 0) continue
      // These lines end up in a CI log.
      const { mask } = await learnEdits(await newMasker(context.home), [edit])
      for (const line of shown)
        uncovered.push({ ...line, problem: (await mask(line.problem, edit.path)).slice(0, CHARACTERS_SHOWN) })
    }
    return {
      covered: uncoveredCount === 0,
      project: { id: project.id, name: project.name },
      files: edits.length,
      changes: changes
        .filter(({ id }) => used.has(id))
        .map((change) => ({
          id: change.id,
          title: change.title,
          digest: change.digest,
          approvers: change.approvals.map(({ actor }) => actor),
          /** Its files that the range does not touch. */
          absent: pathsOf(change).filter((file) => !paths.has(file)),
        })),
      uncovered,
      uncoveredCount,
    }
  },
})

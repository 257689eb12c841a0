import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import { z } from 'zod'
import { bytesOf } from '../../core/bytes.ts'
import type { Change } from '../../core/change.ts'
import { evidenceSchema } from '../../core/evidence-schema.ts'
import { MB } from '../../core/limits.ts'
import type { Project } from '../../core/project.ts'
import { digestOf, encodeRevision } from '../../core/revision.ts'
import { changeId, digest, key, line, prose } from '../../gate/inputs.ts'
import { readPatch } from '../../project/patch-read.ts'
import { type WorkstationContext, workstationUseCase } from '../context.ts'
import { namedProject, projectName } from '../projects/named-project.ts'
import { openProject } from '../projects/open.ts'
import { mayRunOthersCode } from '../projects/unsandboxed.ts'
import { proveIfTrusted } from './measure.ts'
import { changeCommands } from './propose.ts'
import { revisable } from './prove.ts'
import { submit } from './submit.ts'

// Each reading takes a thread and each proof a workspace, however many clients call at once.
const reading = pLimit(Math.min(4, availableParallelism()))
const proving = pLimit(2)

const input = z.object({
  title: line(2000).min(1),
  patch: z.string().min(1).describe('A git or unified diff'),
  reason: prose(100_000).optional().describe('Why, for the reviewers'),
  commands: changeCommands,
  project: projectName.optional(),
  baseFiles: z
    .record(z.string(), z.string())
    .default({})
    .describe('The whole text of every file that the patch edits, by path, as it is before'),
  evidence: evidenceSchema.omit({ digest: true }).optional().describe("Results of the caller's own checks"),
  revises: changeId.optional().describe('The change that this is a new revision of'),
  digest: digest.optional().describe('With `revises`: the digest that the caller saw'),
  idempotencyKey: key.optional(),
})

type Request = z.output<typeof input>

function aboutChange(
  request: Request,
  revises: Change | null,
  reason: string | null,
  { actor }: WorkstationContext,
) {
  const { title, idempotencyKey } = request
  return {
    title,
    reason: request.reason ?? reason ?? revises?.reason ?? '',
    author: revises?.author ?? { engine: 'outside' as const, name: actor.name },
    retry: { idempotencyKey, deduplicate: idempotencyKey === undefined },
  }
}

async function provedHere(
  request: Request,
  revises: Change | null,
  project: Project,
  context: WorkstationContext,
) {
  const { edits, reason } = await readPatch(bytesOf(request.patch), project.path)
  return submit(context, {
    ...aboutChange(request, revises, reason, context),
    project,
    edits,
    commands: request.commands,
    dependsOn: [],
    // Its sender can't agree for the user, so it waits for them to prove it.
    ...((await mayRunOthersCode(context, project))
      ? await proveIfTrusted(context, { project, testCommand: null }, [], edits)
      : { proofResult: null }),
    revises,
    testCommand: null,
  })
}

async function asItCame(
  request: Request,
  revises: Change | null,
  project: Change['project'],
  context: WorkstationContext,
) {
  const { patch, baseFiles, commands, evidence } = request
  const { edits, bare, reason } = await reading(() => readPatch(bytesOf(patch), null, baseFiles))
  const revision = { edits, commands, git: null, barePatch: bare ? patch : null }
  const { retry, ...about } = aboutChange(request, revises, reason, context)
  return context.gate('gate.submit', {
    ...about,
    ...retry,
    changeId: revises?.id,
    expectedDigest: revises?.digest,
    project,
    revision: encodeRevision(revision),
    evidence: evidence ? { ...evidence, digest: digestOf(revision) } : null,
  })
}

export const submitPatch = workstationUseCase({
  summary:
    'Send a patch through the gate. It is proved at once if its project is trusted on this computer, and otherwise decided on what it shows, with no code run.',
  attempt: 'propose a change',
  needs: 'propose',
  withheld: true,
  bodyBytes: 24 * MB,
  input,
  async handler(request, context) {
    const revises = request.revises ? await revisable(context, request.revises, request.digest) : null
    const { project, trustedPath } = await namedProject(context, request.project ?? revises?.project?.id)
    const here = trustedPath === null ? null : await openProject(context, trustedPath)
    return here?.trusted
      ? proving(() => provedHere(request, revises, here, context))
      : asItCame(request, revises, project, context)
  },
})

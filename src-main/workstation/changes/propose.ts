import { z } from 'zod'
import { bytesOf } from '../../core/bytes.ts'
import type { Change } from '../../core/change.ts'
import { limits } from '../../core/limits.ts'
import { Refusal } from '../../core/refusal.ts'
import { titleFor } from '../../core/title.ts'
import { editsInRange } from '../../project/git.ts'
import { readPatch } from '../../project/patch-read.ts'
import { folderPath, someId, someText, type WorkstationContext, workstationUseCase } from '../context.ts'
import { asProof } from '../jobs/proof.ts'
import { shellCommand } from '../projects/check-settings.ts'
import { openProject } from '../projects/open.ts'
import { stackOn } from './current-edits.ts'
import { proveIfTrusted } from './measure.ts'
import { submit } from './submit.ts'

export const changeCommands = z
  .array(shellCommand)
  .max(limits.commandsInChange)
  .default([])
  .describe('Run after it is applied')

const input = z.object({
  path: folderPath,
  patch: z.string().optional().describe('A git or unified diff'),
  patchBase64: z.base64().optional().describe('The same as bytes, for a patch that is not UTF-8'),
  gitRange: z.string().min(1).optional().describe('BASE..HEAD, in place of a patch'),
  title: z.string().trim().min(1).max(200).optional(),
  reason: someText.optional(),
  commands: changeCommands,
  verify: z.boolean().default(true).describe("Run the project's checks on it"),
  revises: someId.optional().describe('The change that this is a new revision of'),
})

type Request = z.output<typeof input>

function patchBytesOf({ patch, patchBase64 }: Request): Uint8Array | null {
  if (patchBase64 !== undefined) return Buffer.from(patchBase64, 'base64')
  return patch === undefined ? null : bytesOf(patch)
}

async function editsOf(root: string, request: Request) {
  const { gitRange } = request
  const bytes = patchBytesOf(request)
  if (bytes && !gitRange) return readPatch(bytes, root)
  if (bytes || !gitRange) throw new Refusal('invalid', 'Give either a patch or a git range.')
  const range = await editsInRange(root, gitRange)
  return { ...range, edits: await stackOn(root, [], range.edits) }
}

export async function proposePatch(request: Request, context: WorkstationContext): Promise<Change> {
  const project = await openProject(context, request.path)
  if (request.verify && project.trusted && !context.proof)
    return asProof(context, project, (listed) => proposePatch(request, listed))
  const revises = request.revises ? await context.gate('change.show', { id: request.revises }) : null
  const { edits, title, reason } = await editsOf(project.path, request)
  return submit(context, {
    project,
    title: request.title ?? title ?? titleFor(edits, revises),
    reason: request.reason ?? reason ?? revises?.reason ?? '',
    author: revises?.author ?? { engine: 'outside', name: context.actor.name },
    edits,
    commands: request.commands,
    dependsOn: [],
    ...(request.verify
      ? await proveIfTrusted(context, { project, testCommand: null }, [], edits)
      : { proofResult: null }),
    revises,
    testCommand: null,
  })
}

export const propose = workstationUseCase({
  summary: "Send a patch through the gate. The project's checks run on it if the project is trusted.",
  attempt: 'propose a change',
  needs: 'propose',
  input,
  handler: proposePatch,
})

import { randomUUID } from 'node:crypto'
import { open, rename, rm, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { z } from 'zod'
import { exportRequest } from '../../audit/inputs.ts'
import { outsideStore } from '../../audit/outside-store.ts'
import { errorCode, Refusal } from '../../core/refusal.ts'
import { systemTrouble } from '../../core/system-errors.ts'
import { workstationUseCase } from '../context.ts'
import { download } from './download.ts'

/** A file that was there stays as it was until the export is complete. A pipe or a device is written directly. */
async function writeOut(target: string, chunks: AsyncIterable<string | Uint8Array>, signal?: AbortSignal) {
  const existing = await stat(target).catch(() => null)
  const draft = existing && !existing.isFile() ? null : `${target}.${randomUUID().slice(0, 8)}.part`
  const file = (await open(draft ?? target, 'w')).createWriteStream()
  try {
    await pipeline(chunks, file, { signal })
    if (draft) await rename(draft, target)
    return file.bytesWritten
  } finally {
    if (draft) await rm(draft, { force: true })
  }
}

export const exportToFile = workstationUseCase({
  summary: 'Export the audit log, or the part of it that a filter keeps, to a file.',
  attempt: 'export the audit log',
  needs: 'export',
  withheld: true,
  input: exportRequest.extend({ out: z.string().min(1) }),
  async handler({ out, ...request }, context) {
    const target = await outsideStore(out, context.home)
    const { fingerprint, chunks } = await download.handler(request, context)
    try {
      const bytes = await writeOut(target, chunks, context.signal)
      return { out: resolve(out), format: request.format, bytes, fingerprint }
    } catch (cause) {
      context.signal?.throwIfAborted()
      const reason = errorCode(cause) === 'ENOENT' ? 'its folder does not exist' : systemTrouble(cause)?.why
      throw reason
        ? new Refusal('invalid', `Cannot write ${out}: ${reason}. Choose another file.`, { cause })
        : cause
    }
  },
})

import { limits } from '../core/limits.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import { changeTooLarge } from './edit-rules.ts'
import type * as Jobs from './patch.worker.ts'

const jobs = workerJobs<typeof Jobs>(import.meta.url, 'patch')

/**
 * Reads a git or unified diff, or mails that hold them, against the project at `root` or else against
 * `baseFiles`. With neither, the result is `bare`: its edits hold only the lines that the patch shows.
 */
export async function readPatch(
  bytes: Uint8Array,
  root: string | null,
  baseFiles: Record<string, string> = {},
): Promise<Jobs.ReadPatch> {
  if (bytes.length > limits.patchBytes) throw changeTooLarge('The patch')
  return jobs.run('patchToEdits', [bytes, root, baseFiles])
}

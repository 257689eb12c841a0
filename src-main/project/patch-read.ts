import { limits } from '../core/limits.ts'
import { changeTooLarge } from './edit-rules.ts'
import type { ReadPatch } from './patch/to-edits.ts'
import { withWorker } from './workers.ts'

/**
 * Reads a git or unified diff, or mails that hold them, against the project at `root` or else against
 * `baseFiles`. With neither, the result is `bare`: its edits hold only the lines that the patch shows.
 */
export async function readPatch(
  bytes: Uint8Array,
  root: string | null,
  baseFiles: Record<string, string> = {},
): Promise<ReadPatch> {
  if (bytes.length > limits.patchBytes) throw changeTooLarge('The patch')
  return withWorker((worker) => worker.run('readPatch', [bytes, root, baseFiles]))
}

import { realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { z } from 'zod'
import { Refusal } from '../../core/refusal.ts'
import { firstFew } from '../../core/words.ts'
import { pathInside } from '../../platform/files.ts'

export const unsavedFiles = z
  .array(z.string())
  .optional()
  .describe('The absolute paths of files that an editor holds unsaved edits of. None of them is written')

/** An editor may have opened the folder through a link, and may hold a file that is not on disk. */
const resolved = (path: string): Promise<string> =>
  realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await resolved(dirname(path)), basename(path)),
  )

/** Those of the files that lie in the project, as paths from its root. */
export async function unsavedIn(root: string, files: string[] = []): Promise<string[]> {
  const real = await Promise.all(files.filter((file) => isAbsolute(file)).map(resolved))
  return real.flatMap((file) => pathInside(root, file) || [])
}

export async function refuseUnsaved(
  root: string,
  edits: readonly { path: string }[],
  files: string[] | undefined,
) {
  const held = (await unsavedIn(root, files)).filter((path) => edits.some((edit) => edit.path === path))
  if (held.length === 0) return
  const next = `Save or revert ${held.length > 1 ? 'them' : 'it'}, and try again.`
  throw new Refusal(
    'conflict',
    `You have unsaved edits in ${firstFew(held)}, so nothing was written. ${next}`,
  )
}

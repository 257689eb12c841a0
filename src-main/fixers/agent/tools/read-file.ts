import { posix } from 'node:path'
import { z } from 'zod'
import { limits } from '../../../core/limits.ts'
import { Refusal } from '../../../core/refusal.ts'
import { count } from '../../../core/words.ts'
import { readDependency } from '../dependencies.ts'
import { fileList, shortLine } from '../excerpt.ts'
import { type FileView, splitLines } from '../project-view.ts'
import { thoseThatFit, tokensFor } from '../tokens.ts'
import type { ReadingContext } from '../tool-context.ts'
import { defineTool, lineNumber, Mistake, noSuchFile } from './tool.ts'

/** The start of a file that is too long is rarely what was wanted, and is paid for at every later turn. */
const PREVIEW_LINES = 60

/** A file, or the paths in a folder. */
async function open(context: ReadingContext, given: string): Promise<FileView | string[]> {
  const { workspace } = context.editSession
  let path: string
  try {
    path = await workspace.resolve(given)
  } catch (error) {
    const installed = error instanceof Refusal && (await readDependency(context, given))
    if (installed) return installed
    if (error instanceof Refusal && error.message.includes('installed dependency'))
      throw new Mistake(
        'no such file',
        `There is no file ${given}. Read ${posix.dirname(given)} to see what is there.`,
      )
    throw error
  }
  const inside = (await workspace.list()).filter((file) => path === '' || file.startsWith(`${path}/`))
  const found = inside.length > 0 ? inside : await context.view.read(path)
  if (!found) throw await noSuchFile(context, given)
  return found
}

export const readFile = defineTool(
  'read_file',
  "Read a file or some of its lines, or list a folder. Installed packages' too.",
  z.object({ path: z.string(), start_line: lineNumber.optional(), end_line: lineNumber.optional() }),
  async ({ path, start_line, end_line }, context: ReadingContext, room) => {
    const file = await open(context, path)
    if (Array.isArray(file)) return { text: fileList(file, room / 2), detail: count(file.length, 'file') }
    const lines = splitLines(file.text)
    const start = start_line || 1
    const wanted = lines.slice(start - 1, end_line || undefined)
    if (wanted.length === 0)
      throw new Mistake('no such lines', `${file.path} has lines 1 to ${lines.length}.`)

    const tokens = Math.min(room, tokensFor(limits.wholeReadBytes))
    const files = [file.path]
    if (thoseThatFit(wanted, tokens).length === lines.length) {
      return { text: file.text || '[The file is empty.]', detail: 'whole', files }
    }
    const isPreview = !start_line && !end_line
    const shown = thoseThatFit(
      wanted.slice(0, isPreview ? PREVIEW_LINES : undefined).map(shortLine),
      tokens - 40,
    )
    const detail = `lines ${start} to ${start + shown.length - 1} of ${lines.length}`
    const hint = isPreview ? '. Use search to find the place, then give start_line and end_line' : ''
    return { text: `[${detail}${hint}]\n${shown.join('\n')}`, detail, files }
  },
)

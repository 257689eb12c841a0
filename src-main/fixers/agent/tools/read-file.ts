import { z } from 'zod'
import { limits } from '../../../core/limits.ts'
import { shortLine } from '../excerpt.ts'
import { splitLines } from '../project-view.ts'
import { thoseThatFit, tokensFor } from '../tokens.ts'
import { defineTool, lineNumber, Mistake, noSuchFile } from './tool.ts'

export const readFile = defineTool(
  'read_file',
  'Read a file, or a range of its lines.',
  z.object({ path: z.string(), start_line: lineNumber.optional(), end_line: lineNumber.optional() }),
  async ({ path, start_line, end_line }, { view }, room) => {
    const file = await view.read(path)
    if (!file) throw noSuchFile(path)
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
    const shown = thoseThatFit(wanted.map(shortLine), tokens - 40)
    const detail = `lines ${start} to ${start + shown.length - 1} of ${lines.length}`
    return {
      text: `[${detail}; give start_line and end_line for others]\n${shown.join('\n')}`,
      detail,
      files,
    }
  },
)

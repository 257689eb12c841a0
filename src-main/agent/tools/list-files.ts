import { z } from 'zod'
import { count } from '../../core/words.ts'
import { thoseThatFit } from '../tokens.ts'
import { defineTool } from './tool.ts'

export function fileList(paths: readonly string[], tokens: number): string {
  const shown = thoseThatFit(paths, tokens)
  const rest = paths.length - shown.length
  return [...shown, ...(rest > 0 ? [`[and ${count(rest, 'more file')}]`] : [])].join('\n')
}

export const listFiles = defineTool(
  'list_files',
  "List the project's files, or those in the folder at path.",
  z.object({ path: z.string().optional() }),
  async ({ path = '' }, { bench }, room) => {
    const folder = path.replaceAll('\\', '/').replace(/^\.?\/|^\.$|\/+$/g, '')
    const paths = (await bench.workspace.list()).filter((file) => !folder || file.startsWith(`${folder}/`))
    return { text: fileList(paths, room) || 'There are no files there.', detail: count(paths.length, 'file') }
  },
)

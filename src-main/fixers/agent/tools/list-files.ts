import { z } from 'zod'
import { count } from '../../../core/words.ts'
import { fileList } from '../excerpt.ts'
import { defineTool } from './tool.ts'

export const listFiles = defineTool(
  'list_files',
  "List the project's files, or those in the folder at path.",
  z.object({ path: z.string().optional() }),
  async ({ path = '' }, { editSession }, room) => {
    const folder = path.replaceAll('\\', '/').replace(/^\.?\/|^\.$|\/+$/g, '')
    const paths = (await editSession.workspace.list()).filter(
      (file) => !folder || file.startsWith(`${folder}/`),
    )
    return { text: fileList(paths, room) || 'There are no files there.', detail: count(paths.length, 'file') }
  },
)

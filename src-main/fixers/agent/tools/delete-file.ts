import { z } from 'zod'
import { removeFile } from '../editing/save.ts'
import { defineTool, noSuchFile } from './tool.ts'

export const deleteFile = defineTool(
  'delete_file',
  'Delete a file.',
  z.object({ path: z.string() }),
  async ({ path }, context) => {
    if (!(await removeFile(context, path))) throw await noSuchFile(context, path)
    return { text: `Deleted ${path}.`, detail: 'deleted' }
  },
)

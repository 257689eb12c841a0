import { z } from 'zod'
import { count } from '../../../core/words.ts'
import { defineTool } from './tool.ts'

export const discardEdits = defineTool(
  'discard_edits',
  'Undo your unfinished edits.',
  z.object({}),
  async (_, { editSession, drafter }) => {
    const detail = count((await editSession.openEdits()).length, 'file')
    await editSession.discard()
    drafter.described = null
    return { text: `Restored ${detail}.`, detail }
  },
)

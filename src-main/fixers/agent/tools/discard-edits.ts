import { z } from 'zod'
import { count } from '../../../core/words.ts'
import { defineTool } from './tool.ts'

export const discardEdits = defineTool(
  'discard_edits',
  'Take back all edits that are not yet part of a finished change.',
  z.object({}),
  async (_, { editSession, drafter }) => {
    const detail = count((await editSession.openEdits()).length, 'file')
    await editSession.discard()
    drafter.described = null
    return { text: `Restored ${detail}.`, detail }
  },
)

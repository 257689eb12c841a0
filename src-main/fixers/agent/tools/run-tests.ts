import { z } from 'zod'
import { describeChecks } from '../failures.ts'
import { defineTool } from './tool.ts'

export const runTests = defineTool(
  'run_tests',
  "Run the project's checks on your edits.",
  z.object({}),
  async (_, { editSession, masker, drafter }, room) => {
    const trial = await drafter.trial()
    return {
      text: await describeChecks(trial, editSession, masker, room),
      detail: trial?.verdict.proof ?? 'no open edits',
    }
  },
)

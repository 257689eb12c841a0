import { z } from 'zod'
import { isOnlyTests } from '../../edit-guards.ts'
import { addedTests, chooseTests } from '../debugging/choose-tests.ts'
import { runChosen } from '../debugging/run-chosen.ts'
import { describeChecks } from '../failures.ts'
import { defineTool } from './tool.ts'

export const runTests = defineTool(
  'run_tests',
  'Run one test file (path) or one test (name) and see what it prints. With neither, all tests.',
  z.object({ path: z.string().optional(), name: z.string().optional() }),
  async (asked, context, room) => {
    const { editSession, masker, drafter } = context
    if (asked.path || asked.name) return runChosen(context, await chooseTests(context, asked), room)
    // While only tests were added, the others have nothing new to tell.
    const added = (await editSession.openEdits()).every(isOnlyTests) ? await addedTests(context) : null
    if (added && added.cases.length > 0) return runChosen(context, added, room)
    const trial = await drafter.trial()
    return {
      text: await describeChecks(trial, editSession, masker, room),
      detail: trial?.verdict.proof ?? 'no open edits',
    }
  },
)

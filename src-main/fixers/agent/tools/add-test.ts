import { z } from 'zod'
import { isTestFile } from '../../../runners/test-files.ts'
import { saveText } from '../editing/save.ts'
import { defineTool, Mistake } from './tool.ts'

export const addTest = defineTool(
  'add_test',
  'Add a new test file. A test that fails without your fix and passes with it proves the fix.',
  z.object({ path: z.string().min(1), content: z.string().min(1) }),
  async ({ path, content }, context) => {
    if (!isTestFile(await context.editSession.workspace.resolve(path))) {
      throw new Mistake(
        'not named like a test',
        `${path} is not named like a test. Name it like the project's other tests.`,
      )
    }
    await saveText(context, path, content)
    return { text: `Added ${path}.`, detail: 'added' }
  },
)

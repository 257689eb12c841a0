import { z } from 'zod'
import { isTestFile } from '../../../runners/test-files.ts'
import { keptBytes, saveText } from '../editing/save.ts'
import { defineTool, Mistake } from './tool.ts'

export const addTest = defineTool(
  'add_test',
  'Add a new test file, or add cases at the end of an existing one. A test that fails without your fix and passes with it proves the fix.',
  z.object({ path: z.string().min(1), content: z.string().min(1) }),
  async ({ path, content }, context) => {
    const resolved = await context.editSession.workspace.resolve(path)
    if (!isTestFile(resolved)) {
      throw new Mistake(
        'not named like a test',
        `${path} is not named like a test. Name it like the project's other tests.`,
      )
    }
    const existing = (await keptBytes(context, resolved)) && (await context.view.read(resolved))?.text
    // Content that starts as the file does is meant as all of it.
    const appends = existing && !content.startsWith(`${existing.split('\n')[0]}\n`)
    await saveText(context, path, appends ? existing.replace(/\n?$/, '\n\n') + content : content)
    return { text: `Added ${existing ? 'to ' : ''}${path}.`, detail: 'added' }
  },
)

import { z } from 'zod'
import { isNamedAsTest, isTestFile } from '../../../runners/test-files.ts'
import { addedTests } from '../debugging/choose-tests.ts'
import { runChosen } from '../debugging/run-chosen.ts'
import { keptBytes, saveText } from '../editing/save.ts'
import { defineTool, Mistake } from './tool.ts'

export const addTest = defineTool(
  'add_test',
  'Append test code to a test file, or create one, and run it.',
  z.object({ path: z.string().min(1), content: z.string().min(1) }),
  async ({ path, content }, context, room) => {
    const resolved = await context.editSession.workspace.resolve(path)
    if (!isTestFile(resolved)) {
      const example = (await context.editSession.workspace.list()).find(isNamedAsTest)
      const next = example ? `Use a path like ${example}.` : 'Use a test file, or edit_file.'
      throw new Mistake('not named like a test', `${path} is not named like a test. ${next}`)
    }
    const existing = (await keptBytes(context, resolved)) && (await context.view.read(resolved))?.text
    // Content that starts as the file does is meant as all of it.
    const appends = existing && !content.startsWith(`${existing.split('\n')[0]}\n`)
    await saveText(context, path, appends ? existing.replace(/\n?$/, '\n\n') + content : content)
    const done = `Added ${existing ? 'to ' : ''}${path}.`
    const added = context.editSession.checks.test && (await addedTests(context, resolved))
    if (!added) return { text: done, detail: 'added' }
    const { text, detail } = await runChosen(context, added, room)
    return { text: `${done}\n${text}`, detail: `added; ${detail}` }
  },
)

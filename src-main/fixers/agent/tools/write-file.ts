import { z } from 'zod'
import { count } from '../../../core/words.ts'
import { BadText } from '../../edit-guards.ts'
import { shrinksTooMuch } from '../editing/elision.ts'
import { withoutLineNumbers } from '../editing/replace.ts'
import { saveText } from '../editing/save.ts'
import { splitLines } from '../project-view.ts'
import { defineTool, Mistake } from './tool.ts'

export const writeFile = defineTool(
  'write_file',
  'Create a file, or replace all of one.',
  z.object({ path: z.string().min(1), content: z.string() }),
  async ({ path, content }, context) => {
    const existing = await context.view.read(path)
    if (existing && shrinksTooMuch(existing.text, content)) {
      throw new BadText(
        'most of the file would be lost',
        `Not written: most of the code in ${path} would be lost. Send the whole file with nothing left out, or use edit_file for the part that changes.`,
      )
    }
    const text = existing?.text.startsWith('1|') ? content : withoutLineNumbers(content)
    if (!(await saveText(context, path, text))) {
      throw new Mistake('it changes nothing', `${path} already holds exactly that, so nothing changed.`)
    }
    return { text: `Wrote ${path}.`, detail: count(splitLines(text).length, 'line') }
  },
)

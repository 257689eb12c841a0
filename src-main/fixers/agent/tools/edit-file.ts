import { z } from 'zod'
import { count, firstFew } from '../../../core/words.ts'
import { nearestTo, occurrences, withoutLineNumbers } from '../editing/replace.ts'
import { saveText } from '../editing/save.ts'
import { withLf } from '../project-view.ts'
import type { ToolContext } from '../tool-context.ts'
import { defineTool, Mistake, noSuchFile } from './tool.ts'

const unchanged = () => new Mistake('it changes nothing', 'old and new are the same, so nothing changed.')

/** It is judged on the masked text, so that a secret can't be guessed this way. */
async function fileHolding({ editSession, view }: ToolContext, old: string): Promise<string | undefined> {
  const [firstLine = ''] = old.trim().split('\n')
  const hits = firstLine ? await editSession.workspace.search(firstLine, { limit: 5 }) : []
  for (const path of new Set(hits.map((hit) => hit.path)))
    if ((await view.readIfPossible(path))?.text.includes(old)) return path
  return undefined
}

async function whereToLook(context: ToolContext, text: string, old: string): Promise<string> {
  const holder = await fileHolding(context, old)
  if (holder) return `That text is in ${holder}.`
  const nearest = nearestTo(text, old)
  return nearest ? `The nearest lines are:\n${nearest}` : 'Read the file again.'
}

export const editFile = defineTool(
  'edit_file',
  'Replace the exact text old with new in a file.',
  z.object({ path: z.string(), old: z.string().min(1), new: z.string(), all: z.boolean().optional() }),
  async (args, context) => {
    const file = await context.view.read(args.path)
    if (!file) throw await noSuchFile(context, args.path, await fileHolding(context, args.old))
    const { path, text } = file
    const clean = (part: string) =>
      text.includes(withLf(args.old)) ? withLf(part) : withoutLineNumbers(withLf(part))
    const [old, replacement] = [clean(args.old), clean(args.new)]

    if (old === replacement) throw unchanged()

    const lines = old === '' ? [] : occurrences(text, old)
    if (lines.length === 0) {
      const hint = await whereToLook(context, text, old)
      throw new Mistake(
        'the old text does not match',
        `old was not found in ${path}. It must match exactly, spaces too. ${hint}`,
      )
    }
    if (lines.length > 1 && !args.all) {
      throw new Mistake(
        'the old text matches more than once',
        `old occurs ${lines.length} times in ${path}, at lines ${firstFew(lines.map(String), 8)}. Include the lines around it, or set all.`,
      )
    }
    const edited = text.replaceAll(old, () => replacement)
    if (!(await saveText(context, path, edited))) throw unchanged()
    const detail = lines.length === 1 ? `line ${lines[0]}` : count(lines.length, 'place')
    return { text: `Edited ${path} at ${detail}.`, detail }
  },
)

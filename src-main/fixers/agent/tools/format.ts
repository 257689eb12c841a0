import { z } from 'zod'
import { limits } from '../../../core/limits.ts'
import { count, firstFew } from '../../../core/words.ts'
import { formats, type Formatter } from '../../../runners/formatters.ts'
import { quoted } from '../../../runners/shell.ts'
import { runAndCapture } from '../editing/capture.ts'
import { clip } from '../tokens.ts'
import { reportRefused } from './run-command.ts'
import { defineTool, Mistake, type Tool } from './tool.ts'

const asArgument = (path: string) => (process.platform === 'win32' ? `"./${path}"` : quoted(`./${path}`))

/** Only the edited files, since a formatter that is run on all of a project buries the change. */
export const format = (formatters: Formatter[]): Tool =>
  defineTool('format', "Run the project's formatter on your edits.", z.object({}), async (_, context) => {
    const edited = (await context.editSession.openEdits()).flatMap(({ path, next }) => (next ? [path] : []))
    const changed: string[] = []
    const undone: string[] = []
    for (const formatter of formatters) {
      const within = edited.filter((path) => formats(formatter, path))
      if (within.length === 0) continue
      const command = [formatter.command, ...within.map(asArgument)].join(' ')
      const ran = await runAndCapture(context, { command, within, seconds: limits.commandSeconds })
      if (ran.exitCode !== 0) {
        const said = clip(await context.masker.mask(ran.problem ?? ran.output.trim()), 300)
        throw new Mistake(`${formatter.command} failed`, `${said}\nThe formatter failed. Go on without it.`)
      }
      changed.push(...ran.written.map(({ path }) => path))
      undone.push(...reportRefused(context, ran.refused))
    }
    const done = changed.length > 0 ? `Formatted ${firstFew(changed, 8)}.` : 'Nothing was reformatted.'
    return { text: [done, ...undone].join('\n'), detail: count(changed.length, 'file') }
  })

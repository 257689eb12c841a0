import { posix } from 'node:path'
import { messageOf } from '../core/refusal.ts'
import { workerJobs } from '../platform/worker-pool.ts'
import { isJavaScript } from './javascript/syntax-tree.ts'
import type * as Jobs from './syntax.worker.ts'

const parser = workerJobs<typeof Jobs>(import.meta.url, 'syntax', 'process')

const slashComments = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|`[^`]*`|\/\/.*|\/\*[^]*?\*\//g
const styleComments = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\/\*[^]*?\*\//g
const hashComments = /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*/g

/** Without a parser for a language, its brackets still show a text that was cut off. */
function unclosedBracket(code: string): string | null {
  const times = (character: string) => code.split(character).length
  const open = ['{}', '()', '[]'].find(([left = '', right = '']) => times(left) > times(right))
  return open ? `a "${open[0]}" is never closed` : null
}

/** Why the text does not parse, or null if it does or its language is unknown. */
export async function syntaxError(path: string, text: string): Promise<string | null> {
  const extension = posix.extname(path).toLowerCase()
  if (isJavaScript(path))
    return parser.run('syntaxError', [path, text]).catch((error) => `the parser failed (${messageOf(error)})`)
  if (extension === '.json') {
    try {
      JSON.parse(text)
      return null
    } catch (error) {
      return messageOf(error)
    }
  }
  if (/^\.html?$/.test(extension))
    return /<html[\s>]/i.test(text) && !/<\/html>/i.test(text) ? '<html> is never closed' : null
  if (/^\.(css|scss|less)$/.test(extension)) return unclosedBracket(text.replace(styleComments, ''))
  if (extension === '.py') return unclosedBracket(text.replace(hashComments, ''))
  return /^\.(go|rs|java|kt|swift|cs|c|h|cc|cpp|jsonc)$/.test(extension)
    ? unclosedBracket(text.replace(slashComments, ''))
    : null
}

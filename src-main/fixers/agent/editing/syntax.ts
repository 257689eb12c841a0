import { posix } from 'node:path'
import { messageOf } from '../../../core/refusal.ts'

const scripts: Record<string, 'jsx' | 'ts' | 'tsx'> = {
  '.js': 'jsx',
  '.cjs': 'jsx',
  '.mjs': 'jsx',
  '.jsx': 'jsx',
  '.ts': 'ts',
  '.cts': 'ts',
  '.mts': 'ts',
  '.tsx': 'tsx',
}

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
  const lang = /\.d\.[cm]?ts$/.test(path) ? 'dts' : scripts[extension]
  if (lang) {
    const { parse } = await import('oxc-parser')
    const [error] = (await parse(path, text, { lang, sourceType: 'unambiguous' })).errors
    if (!error) return null
    return `${error.message} (line ${text.slice(0, error.labels[0]?.start ?? 0).split('\n').length})`
  }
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

import { likeness } from '../editing/replace.ts'
import type { Ask, Message } from '../model-client/messages.ts'
import { clip } from '../tokens.ts'
import type { Place } from './places.ts'

/** Without examples, a very small model only copies the line or talks about it. */
const commonSlips: [wrong: string, right: string][] = [
  ['if (index > items.length) return null', 'if (index >= items.length) return null'],
  ['const total = price - tax', 'const total = price + tax'],
  ['user.nmae = name', 'user.name = name'],
  ['if (ready && done) stop()', 'if (ready || done) stop()'],
  ['if (isValid(input)) throw error', 'if (!isValid(input)) throw error'],
  ['copy(target, source)', 'copy(source, target)'],
  ['format(value)', 'return format(value)'],
  ['if (mode !== "fast") {', 'if (mode === "fast") {'],
  ['let first = list[1]', 'let first = list[0]'],
  ['if (config.debug) log()', 'if (config && config.debug) log()'],
]

const examples: Message[] = [
  { role: 'system', content: 'Each line of code has one small bug. Reply with the corrected line.' },
  ...commonSlips.flatMap(([wrong, right]): Message[] => [
    { role: 'user', content: wrong },
    { role: 'assistant', content: right, calls: [] },
  ]),
]

/** The line alone. A server that caches the examples answers this in a few dozen tokens. */
export function bareQuestion({ path, lines, index }: Place): Ask {
  const line: Message = { role: 'user', content: lines[index]?.trim() ?? '', files: [path] }
  return { messages: [...examples, line], temperature: 1, maxTokens: 60, stop: ['\n'], quick: true }
}

export function questionInContext({ path, lines, index }: Place, failure: string, small: boolean): Ask {
  const reach = small ? 4 : 20
  const content = `${lines.slice(Math.max(index - reach, 0), index + reach).join('\n')}

${clip(failure, small ? 60 : 400)}

This line may be the cause:
${lines[index]?.trim()}
Reply with only the corrected line.`
  const messages: Message[] = [{ role: 'user', content, files: [path] }]
  return { messages, temperature: 0.8, maxTokens: small ? 60 : 1000, quick: true }
}

/** The line of the reply that is most like the suspect one, indented as that is. null when none is like it. */
export function candidateIn(reply: string, { lines, index }: Place): string | null {
  const original = lines[index] ?? ''
  const [best = ''] = reply.split('\n').sort((a, b) => likeness(b, original) - likeness(a, original))
  if (likeness(best, original) < 0.5) return null
  // The end of the line follows the file's style, not the model's.
  const ending = /[;,]$/.exec(original.trimEnd())?.[0] ?? ''
  return /^\s*/.exec(original)?.[0] + best.trim().replace(ending ? /[;,]$/ : /;$/, '') + ending
}

const builtIn = /^([A-Z]\w*|return|await|typeof|null|undefined|true|false|not|and|or|nil)$/

/** A name that the file never uses can't be in scope, so the tests need not be asked. */
export function inventsName(candidate: string, { lines }: Place): boolean {
  const namesIn = (code: string) => code.match(/(?<![.\w$])[a-z_$][\w$]*/gi) ?? []
  const known = new Set(namesIn(lines.join('\n')))
  return namesIn(candidate.replace(/(['"]).*?\1/g, '')).some(
    (name) => !known.has(name) && !builtIn.test(name),
  )
}

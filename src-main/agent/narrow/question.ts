import { likeness } from '../replace.ts'
import { clip } from '../tokens.ts'
import type { Ask } from '../wire/messages.ts'
import type { Place } from './places.ts'

export function questionOn({ path, lines, index }: Place, failures: readonly string[], round: number): Ask {
  const code = lines.slice(Math.max(index - 8, 0), index + 4).join('\n')
  const content = `${code}\n\n${clip(failures[0] ?? '', 100)}\n\nThis line has a bug:\n${lines[index]?.trim()}\nReply with only the corrected line.`
  return {
    messages: [{ role: 'user', content, files: [path] }],
    temperature: round === 0 ? 0 : 1,
    maxTokens: 80,
    quick: true,
  }
}

/** The line of the reply that is most like the suspect one, with its indentation. null when none is like it. */
export function candidateIn(reply: string, { lines, index }: Place): string | null {
  const original = lines[index] ?? ''
  const [best = ''] = reply.split('\n').sort((a, b) => likeness(b, original) - likeness(a, original))
  return likeness(best, original) < 0.5 ? null : /^\s*/.exec(original)?.[0] + best.trim()
}

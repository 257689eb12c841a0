import type { FileEdit } from '../../core/revision.ts'
import { tokensOf, wordsIn } from '../../languages/tokens.ts'
import { stemOf } from './ownership.ts'
import { textIn } from './split-step.ts'

/** Shorter names are mostly local, and turn up everywhere. */
const SHORTEST = 3

/** The identifiers and modules that one side of the code has, and the other lacks. */
export function namesOnlyIn(side: 'base' | 'next', code: readonly FileEdit[]): Set<string> {
  const namesIn = (version: 'base' | 'next') =>
    new Set(
      code.flatMap((edit) => {
        const tokens = edit[version] && tokensOf(edit.path, textIn(edit[version]))
        return tokens ? [stemOf(edit.path), ...wordsIn(tokens)] : []
      }),
    )
  const names = namesIn(side).difference(namesIn(side === 'base' ? 'next' : 'base'))
  return new Set(names.values().filter((name) => name.length >= SHORTEST))
}

const missing =
  /is not (a function|a constructor|defined)|can(not|'t| not) (find|import|resolve)|undefined(:| \()|unresolved|no (exported member|module named|attribute|method named|field|variant|function or associated)|(not provide an|Named) export|does not exist|Failed to (load|resolve)|unknown field|unexpected keyword|(too many|not enough|takes \d+( \w+)?|Expected \d+) arguments?|cannot be applied to|NoSuchMethod/i

/** Whether a failure says that something which was called is not there. */
export const saysMissing = (message: string): boolean => missing.test(message)

/** Only the lines that say so are read, since a failure may quote the whole test. */
export function missesOneOf(message: string, names: ReadonlySet<string>): boolean {
  const lines = message.split('\n').filter(saysMissing)
  return lines.some((line) =>
    [/[\w$-]+/g, /[\w$]+/g].some((word) => line.match(word)?.some((name) => names.has(name))),
  )
}

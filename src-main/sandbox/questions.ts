// Tells a command that is waiting for an answer from one that is only slow.
import { plainText } from './output.ts'

const SURE_PATIENCE_MS = 3000
const UNSURE_PATIENCE_MS = 30_000

const yesOrNo = /[[(]y(es)?\/no?[\])]\W*$/i
const question =
  /\?( \(.*\))?$|^\? |\b(pass(word|phrase)|enter|choose|select|name)\b.*[:>]$|press (enter|any key)/i

/** How long a command may stay silent after this line before it counts as waiting for an answer. */
function patienceMs(line: string, finished: boolean): number | null {
  if (yesOrNo.test(line)) return finished ? UNSURE_PATIENCE_MS : SURE_PATIENCE_MS
  if (finished) return null
  if (question.test(line)) return SURE_PATIENCE_MS
  return /[:>›]$/.test(line) ? UNSURE_PATIENCE_MS : null
}

/** `add` takes the output. `onQuestion` is called when it ends in a question, and silence follows. */
export function watchForQuestion(onQuestion: (line: string) => void): {
  add(data: string): void
  end(): void
} {
  let timer: NodeJS.Timeout | undefined
  let recent = ''
  return {
    add(data) {
      clearTimeout(timer)
      recent = (recent + data).slice(-300)
      const text = plainText(recent)
      const line = text.trimEnd().split('\n').at(-1)?.trim() ?? ''
      const patience = patienceMs(line, /\n\s*$/.test(text))
      if (patience) timer = setTimeout(onQuestion, patience, line)
    },
    end: () => clearTimeout(timer),
  }
}

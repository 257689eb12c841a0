import { CommanderError } from 'commander'
import { messageOf, Refusal } from '../../core/refusal.ts'
import { createProgram } from './program.ts'
import { plain } from './terminal.ts'

const REFUSED = 1
const WRONG_USAGE = 2

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => undefined)

const program = createProgram()
try {
  await program.parseAsync()
} catch (error) {
  const usage = error instanceof CommanderError
  if (!usage || error.exitCode !== 0) {
    const code = error instanceof Refusal ? error.code : 'failed'
    const message = messageOf(error).replace(/^error: /, '')
    // Commander has already said what was wrong.
    if (!usage) console.error(plain(message))
    if (process.argv.includes('--json'))
      console.log(JSON.stringify({ error: { code: usage ? 'usage' : code, message } }))
    process.exitCode = usage ? WRONG_USAGE : REFUSED
  }
}

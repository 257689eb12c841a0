import { CommanderError } from 'commander'
import { Refusal } from '../../core/refusal.ts'
import { explainFailure } from '../../platform/explain-failure.ts'
import { defaultHome } from '../../platform/home.ts'
import { refuseBrokenArguments } from './options.ts'
import { createProgram } from './program.ts'
import { plain } from './terminal.ts'

const REFUSED = 1
const WRONG_USAGE = 2

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', () => undefined)

const program = createProgram()
try {
  await refuseBrokenArguments()
  await program.parseAsync()
} catch (error) {
  const usage = error instanceof CommanderError
  if (!usage || error.exitCode !== 0) {
    const shown = usage ? error : explainFailure(error, 'finish the command', defaultHome())
    const code = shown instanceof Refusal ? shown.code : 'failed'
    const message = shown.message.replace(/^error: /, '')
    // Commander has already said what was wrong.
    if (!usage) console.error(plain(message))
    if (process.argv.includes('--json'))
      console.log(JSON.stringify({ error: { code: usage ? 'usage' : code, message } }))
    process.exitCode = usage ? WRONG_USAGE : REFUSED
  }
}

import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, Refusal } from '../core/refusal.ts'
import { systemTrouble } from '../core/system-errors.ts'
import { version } from '../core/version.ts'

/** A fault of Countersign's own. Its message is fit to show, and its cause is not. */
class InternalFault extends Error {}

function keepDetails(error: unknown, home: string): string {
  const file = join(home, 'errors.log')
  const details = error instanceof Error ? (error.stack ?? error.message) : String(error)
  try {
    appendFileSync(file, `${new Date().toISOString()} Countersign ${version}\n${details}\n\n`, {
      mode: 0o600,
    })
    return `the details in ${file}`
  } catch {
    return `these details: ${messageOf(error)}`
  }
}

/** The error as a door may show it. `attempt` completes "Could not …". */
export function explainFailure(error: unknown, attempt: string, home: string): Error {
  if (error instanceof Refusal || error instanceof InternalFault) return error
  const options = { cause: error }
  if (error instanceof Error && error.name === 'AbortError')
    return error.cause instanceof Refusal
      ? error.cause
      : new Refusal('conflict', 'It was cancelled.', options)
  const trouble = systemTrouble(error)
  if (trouble) {
    const message = `Could not ${attempt}: ${messageOf(error)}. ${trouble.remedy}, and try again.`
    return new Refusal('unavailable', message, options)
  }
  const next = `Try again, and if it stays, report it with ${keepDetails(error, home)}`
  return new InternalFault(`Could not ${attempt}, because of a fault in Countersign. ${next}`, options)
}

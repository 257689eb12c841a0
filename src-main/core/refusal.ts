import { systemTrouble } from './system-errors.ts'

export const refusalCodes = [
  'invalid',
  'unauthenticated',
  'forbidden',
  'not_found',
  'conflict',
  'too_large',
  'rate_limited',
  'unavailable',
] as const
export type RefusalCode = (typeof refusalCodes)[number]

/** An expected "no". Its message names the cause and the next step, and every door shows it as it is. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  readonly code: RefusalCode
  /** Where the refused text is at fault, for a client that can show the place. */
  readonly line: number | undefined

  constructor(code: RefusalCode, message: string, options?: ErrorOptions & { line?: number | undefined }) {
    super(message, options)
    this.code = code
    this.line = options?.line
  }
}

/** A client that can ask for the passphrase does, and signs in again. */
export class PassphraseNeeded extends Refusal {}

/** An apply or an undo that failed once its files were in place, so nobody may say that nothing changed. */
export class FailedAfterWriting extends Refusal {}

/** An error's words, to go inside a sentence. The system's own, such as "EFBIG … copyfile", are put plainly. */
export function messageOf(error: unknown): string {
  const trouble = systemTrouble(error)
  if (trouble) return trouble.path ? `${trouble.why} (${trouble.path})` : trouble.why
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

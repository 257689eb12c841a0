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

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

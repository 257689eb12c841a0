import { ErrorCodes, ResponseError } from 'vscode-jsonrpc/node'
import { PassphraseNeeded, Refusal } from '../../core/refusal.ts'
import { explainFailure } from '../../platform/explain-failure.ts'
import { defaultHome } from '../../platform/home.ts'
import type { Problem } from './contract.ts'

// The Language Server Protocol's codes.
const REQUEST_CANCELLED = -32800
const REQUEST_FAILED = -32803

export const CANCELLED = new Refusal('invalid', 'You cancelled it.')

export const protocolError = (code: number, kind: Problem['kind'], message: string) =>
  new ResponseError<Problem>(code, message, { kind })

export function responseErrorOf(error: unknown): Error {
  if (error instanceof ResponseError) return error
  const shown = explainFailure(error, 'do that', defaultHome())
  const { message } = shown
  if (!(shown instanceof Refusal)) return protocolError(ErrorCodes.InternalError, 'unexpected', message)
  if (shown === CANCELLED || shown.cause === CANCELLED)
    return protocolError(REQUEST_CANCELLED, 'cancelled', message)
  if (shown instanceof PassphraseNeeded) return protocolError(REQUEST_FAILED, 'passphrase_needed', message)
  return protocolError(
    shown.code === 'invalid' ? ErrorCodes.InvalidParams : REQUEST_FAILED,
    shown.code,
    message,
  )
}

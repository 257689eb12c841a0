import type { ContextRef } from './api.ts'

const MOST_SELECTED_LINES = 2000

export function selectedLines({ startLine, endLine = startLine }: ContextRef): number[] {
  if (startLine === undefined || endLine === undefined) return []
  return Array.from(
    { length: Math.min(endLine - startLine + 1, MOST_SELECTED_LINES) },
    (_, i) => startLine + i,
  )
}

export function describeSelections(context: readonly ContextRef[]): string {
  const named = context.map(({ path, startLine, endLine = startLine }) =>
    startLine === undefined ? path : `${path} lines ${startLine} to ${endLine}`,
  )
  return named.length > 0 ? `The requester points at: ${named.join(', ')}.` : ''
}

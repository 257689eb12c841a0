import { jsonrepair } from 'jsonrepair'
import type { Json } from '../../../core/audit/audit-event.ts'
import { parseJson } from '../../../core/json.ts'

export type JsonObject = { [key: string]: Json | undefined }

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Where the JSON object that opens at `start` closes, or null if it never does. */
export function endOfObject(text: string, start: number): number | null {
  let depth = 0
  let quoted = false
  for (let at = start; at < text.length; at++) {
    const character = text[at]
    if (quoted && character === '\\') at++
    else if (character === '"') quoted = !quoted
    else if (!quoted && character === '{') depth++
    else if (!quoted && character === '}' && --depth === 0) return at + 1
  }
  return null
}

/** Only for an object that is closed, since a repair would also finish one that was cut off. */
export function repaired(source: string): Json | undefined {
  try {
    return parseJson(jsonrepair(source))
  } catch {
    return undefined
  }
}

// Joins the streamed pieces of fields whose meaning only the provider knows.
import type { Json } from '../../../../core/audit/audit-event.ts'
import { isObject, type JsonObject } from '../json.ts'

const isProse = (key: string) => /(reasoning|thinking|thoughts?|text|content|summary)$/i.test(key)

const proseIn = (block: JsonObject) => Object.keys(block).filter((key) => isProse(key) && block[key])

/** A block's text comes in pieces, and its signature, which covers all of them, comes last. */
function continues(block: JsonObject, piece: JsonObject): boolean {
  const signed = Object.entries(block).some(([key, value]) => /signature/i.test(key) && value && !piece[key])
  if (signed && proseIn(block).length > 0 && proseIn(piece).length > 0) return false
  const differs = (key: string) =>
    typeof piece[key] === 'string' && piece[key] && block[key] && block[key] !== piece[key]
  const labels = Object.keys(piece).filter((key) => !isProse(key))
  return Object.keys({ ...block, ...piece }).some(isProse) && !labels.some(differs)
}

export function joinList(held: readonly Json[], pieces: readonly Json[]): Json[] {
  const list = [...held]
  for (const piece of pieces) {
    const { index, type } = isObject(piece) ? piece : {}
    const at = list.findLastIndex(
      (item) => index === undefined || (isObject(item) && item.index === index && item.type === type),
    )
    const block = list[at]
    if (isObject(block) && isObject(piece) && continues(block, piece)) list[at] = joinFields(block, piece)
    else list.push(piece)
  }
  return list
}

function join(key: string, held: Json | undefined, piece: Json): Json {
  if (Array.isArray(piece)) return joinList(Array.isArray(held) ? held : [], piece)
  if (isObject(piece)) return joinFields(isObject(held) ? held : {}, piece)
  if (typeof held !== 'string' || typeof piece !== 'string') return piece ?? held ?? null
  // A label or a token may be repeated on every piece.
  return held === piece && !isProse(key) ? held : held + piece
}

export function joinFields(held: JsonObject, pieces: JsonObject): JsonObject {
  const joined = Object.entries(pieces).map(([key, piece = null]) => [key, join(key, held[key], piece)])
  return { ...held, ...Object.fromEntries(joined) }
}

// Models often send an argument in the wrong JSON type. Where its meaning is plain, it is read as meant.
import { parseJson } from '../../../core/json.ts'
import { isObject } from './json.ts'

interface Schema {
  type?: string
  enum?: unknown[]
  items?: Schema
  properties?: Record<string, Schema>
}

function asBoolean(value: unknown): unknown {
  const word = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : ''
  if (/^(true|yes|1)$/i.test(word)) return true
  return /^(false|no|0)$/i.test(word) ? false : value
}

function asString(value: unknown, choices: unknown[] = []): unknown {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value)
  if (typeof value !== 'string') return value
  return choices.find((choice) => choice === value.trim().toLowerCase()) ?? value
}

function asList(value: unknown, items: Schema = {}): unknown {
  if (Array.isArray(value)) return value.map((item) => coerced(item, items))
  // A list with a slip in it is not one item.
  if (typeof value !== 'string' || !/^\s*\[\s*["'{\]\d]/.test(value)) return [coerced(value, items)]
  const list = parseJson(value)
  return Array.isArray(list) ? asList(list, items) : value
}

function asObject(value: unknown, properties: Record<string, Schema> = {}): unknown {
  const given = typeof value === 'string' ? parseJson(value) : value
  if (!isObject(given)) return value
  const entries = Object.entries(given).map(([name, item]) => {
    const schema = properties[name] ?? {}
    const blank = item === '' && (schema.type !== 'string' || schema.enum)
    if (item === null || item === undefined || blank) return [name, undefined]
    const isJsonFile = name === 'content' && typeof given.path === 'string' && given.path.endsWith('.json')
    if (isJsonFile && isObject(item)) return [name, `${JSON.stringify(item, null, 2)}\n`]
    return [name, coerced(item, schema)]
  })
  return Object.fromEntries(entries)
}

/** `value` in the types that its JSON Schema asks for. What has no plain meaning stays, for validation to refuse. */
export function coerced(value: unknown, schema: Schema): unknown {
  if (schema.type === 'object') return asObject(value, schema.properties)
  if (schema.type === 'array') return asList(value, schema.items)
  const single: unknown = schema.type && Array.isArray(value) && value.length === 1 ? value[0] : value
  if (schema.type === 'string') return asString(single, schema.enum)
  if (schema.type === 'boolean') return asBoolean(single)
  const wantsNumber = schema.type === 'number' || schema.type === 'integer'
  if (!wantsNumber) return value
  return typeof single === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(single) ? Number(single) : single
}

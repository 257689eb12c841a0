// Values of either language, as the code in resources/behaviour describes them and makes them again.
import { z } from 'zod'

const kinds = [
  // Its items are the call and, for a method, the receiver.
  'input',
  // Its items are the arguments, its entries the named ones, and its text the method's name.
  'call',
  // An object that is made again by its items: its constructor's call, and then its methods'.
  'made',
  // Objects that are copied field by field. Any value will do in a field of a record, unlike an instance's.
  'record',
  'instance',
  'error',
  'list',
  'map',
  'undefined',
  'number',
  'float',
  'bigint',
  'bytes',
  'native',
  'named',
  'callback',
  'cycle',
  'opaque',
] as const

export interface Compound {
  kind: (typeof kinds)[number]
  type?: string | undefined
  module?: string | undefined
  text?: string | undefined
  /** What only its own language can read. */
  data?: string | undefined
  items?: Value[] | undefined
  entries?: [Value, Value][] | undefined
}

export type Value = null | boolean | number | string | Compound

const isText = (given: unknown) => given === undefined || typeof given === 'string'
const areAll = (given: unknown, test: (item: unknown) => boolean) =>
  given === undefined || (Array.isArray(given) && given.every(test))

/** Written out, since a schema takes seconds over the million parts that a run may record. */
function isValue(given: unknown): boolean {
  if (typeof given !== 'object' || given === null) return given !== undefined
  const { kind, type, module, text, items, entries } = given as Compound
  return (
    kinds.includes(kind) &&
    [type, module, text].every(isText) &&
    (items !== undefined || !['input', 'call', 'made', 'list'].includes(kind)) &&
    areAll(items, isValue) &&
    areAll(entries, (entry) => Array.isArray(entry) && entry.length === 2 && entry.every(isValue))
  )
}

export const valueSchema = z.custom<Value>(isValue)

export const compoundSchema = z.custom<Compound>((given) => isValue(given) && isCompound(given as Value))

export const isCompound = (value: Value | undefined): value is Compound =>
  typeof value === 'object' && value !== null

export const kindOf = (value: Value): string =>
  isCompound(value) ? value.kind : value === null ? 'null' : typeof value

export const callOf = (input: Compound): Compound => input.items![0] as Compound

export const receiverOf = (input: Compound): Value | undefined => input.items![1]

/** The value and all that it holds, but for keys. */
export function partsOf(value: Value): Value[] {
  if (!isCompound(value)) return [value]
  return [
    value,
    ...[...(value.items ?? []), ...(value.entries ?? []).map(([, field]) => field)].flatMap(partsOf),
  ]
}

/** Equal for equal values. */
export function keyOf(value: Value): string {
  if (!isCompound(value)) return JSON.stringify(value)
  const { kind, type = '', text = '', items = [], entries = [] } = value
  return `${kind} ${type} ${JSON.stringify(text)}[${items.map(keyOf).join()}]{${entries.map((entry) => entry.map(keyOf).join(':')).join()}}`
}

/** How much there is to read. Plain letters and small whole numbers weigh least. */
export function sizeOf(value: Value): number {
  if (typeof value === 'string') return 2 + value.length + (value.match(/[^a-z]/g)?.length ?? 0) / 4
  if (typeof value === 'number') return String(value).length + Math.min(Math.abs(value), 1e6) / 2e6
  if (!isCompound(value)) return 2
  const inner = [...(value.items ?? []), ...(value.entries ?? []).flat()]
  return inner.reduce<number>((sum, each) => sum + 1 + sizeOf(each), 2 + (value.text?.length ?? 0))
}

export const smallestFirst = <Item>(items: readonly Item[], valueOf: (item: Item) => Value): Item[] =>
  items
    .map((item) => ({ item, size: sizeOf(valueOf(item)), key: keyOf(valueOf(item)) }))
    .sort((a, b) => a.size - b.size || (a.key < b.key ? -1 : 1))
    .map(({ item }) => item)

/** A part of an input that can be replaced. Parts of the same meaning in different inputs share their `address`. */
export interface Place {
  value: Value
  address: string
  /** The whole input, with another value here. */
  put: (value: Value) => Compound
}

/** The fields of a copied object depend on each other in ways that only its class knows, so they stay. */
const isOpen = ({ kind }: Compound) => ['input', 'call', 'made', 'record', 'list', 'map'].includes(kind)

export function placesIn(input: Compound): Place[] {
  const places: Place[] = []
  function visit(place: Place): void {
    places.push(place)
    const { value, address, put } = place
    if (!isCompound(value) || !isOpen(value)) return
    const { items = [], entries = [] } = value
    for (const [at, item] of items.entries()) {
      const isAlike = value.kind === 'list' && value.type !== 'tuple'
      const step = value.kind === 'made' ? ((item as Compound).text ?? 'new') : isAlike ? '*' : at
      visit({
        value: item,
        address: `${address}/${step}`,
        put: (next) => put({ ...value, items: items.with(at, next) }),
      })
    }
    for (const [at, [key, field]] of entries.entries())
      visit({
        value: field,
        address: `${address}/${keyOf(key)}`,
        put: (next) => put({ ...value, entries: entries.with(at, [key, next]) }),
      })
  }
  visit({ value: input, address: '', put: (value) => value as Compound })
  return places.slice(1)
}

/** It is made by a plain call, with no `new`. */
export const isFromFactory = ({ kind, text }: Compound): boolean => kind === 'made' && text === 'factory'

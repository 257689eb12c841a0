import { inTurns } from './neighbours.ts'
import { type Compound, isCompound, keyOf, placesIn, sizeOf, smallestFirst, type Value } from './value.ts'

/** Each stretch of a short list, and each way of leaving one out. A long list is cut at fewer points. */
function shorter<Item>(items: readonly Item[]): Item[][] {
  const step = Math.ceil(items.length / 12)
  const points = [...items.keys().filter((at) => at % step === 0), items.length]
  const ranges = points.flatMap((from) => points.filter((to) => to > from).map((to) => [from, to] as const))
  const oneLess = items.slice(0, 40).map((_, at) => items.toSpliced(at, 1))
  return [
    ...ranges.flatMap(([from, to]) => [items.slice(from, to), items.toSpliced(from, to - from)]),
    ...oneLess,
  ]
}

const plainerTexts = (text: string) => [
  ...shorter(Array.from(text)).map((letters) => letters.join('')),
  text.replaceAll(/[a-z]+/gi, 'a'),
  text.replaceAll(/\p{L}/gu, 'a'),
]

function simpler(value: Value): Value[] {
  if (typeof value === 'string') return plainerTexts(value)
  if (typeof value === 'number')
    return [0, 1, -1, 2, Math.trunc(value), Math.trunc(value / 2), Math.trunc(value / 10)]
  if (!isCompound(value)) return []
  const { kind, type, text = '', items = [], entries = [] } = value
  if (kind === 'bytes') return plainerTexts(text).map((each) => ({ ...value, text: each }))
  if (kind === 'made')
    return shorter(items.slice(1)).map((calls) => ({ ...value, items: [items[0]!, ...calls] }))
  if (kind === 'map') return shorter(entries).map((each) => ({ ...value, entries: each }))
  const isList = kind === 'list' && /Array$|^(Buffer|Set|list|set)$/.test(type ?? '')
  return isList ? shorter(items).map((each) => ({ ...value, items: each })) : []
}

/** Smaller inputs of the same types. They are tried all at once, since each round starts the tests' runner twice. */
export function smallerThan(input: Compound, count: number): Compound[] {
  const size = sizeOf(input)
  const byPlace = placesIn(input)
    .slice(0, 40)
    .map((place) => smallestFirst(simpler(place.value), (value) => value).map(place.put))
  // The boldest cuts seldom keep the difference, so the most careful are tried as well.
  const mixed = inTurns(byPlace.flatMap((inputs) => [inputs, inputs.toReversed()]))
  const distinct = new Map(mixed.map((each) => [keyOf(each), each])).values()
  return [...distinct.filter((each) => sizeOf(each) < size).take(count)]
}

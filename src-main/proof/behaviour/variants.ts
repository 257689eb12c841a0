// Other values of the same type as a given one.
import type { Chance } from './chance.ts'
import type { Hints } from './hints.ts'
import { type Compound, isCompound, type Value } from './value.ts'

export interface Surroundings extends Hints {
  chance: Chance
  /** What tests have put in the same place. */
  seen: Value[]
  /** The other numbers and lengths in the same input, which code often compares with each other. */
  beside: number[]
  /** A number here need not be whole. */
  allowsFractions: boolean
}

const LONGEST_MADE = 300
const MOST_HINTS = 12

const commonTexts = [
  ' ',
  'a',
  'A',
  '0',
  '1',
  '-',
  '.',
  '/',
  ',',
  '_',
  '\n',
  '\t',
  '"',
  "'",
  '\\',
  'é',
  '😀',
  '%',
  ':',
  '=',
]

const lengthsNear = ({ numbers, beside }: Surroundings) =>
  [...numbers.slice(0, MOST_HINTS), ...beside]
    .flatMap((length) => [length, length - 1, length + 1])
    .filter((length) => Number.isInteger(length) && length > 0 && length <= LONGEST_MADE)

function numbersNear(value: number, { numbers, beside, allowsFractions, chance }: Surroundings): number[] {
  const bounds = [...numbers.slice(0, MOST_HINTS), ...beside]
  const [first = 1, second = 1] = [chance.pick(bounds), chance.pick(bounds)]
  const near = [
    ...bounds.flatMap((bound) => [bound, bound - 1, bound + 1]),
    0,
    1,
    -1,
    value + 1,
    value - 1,
    -value,
    value * 2,
    value * 10,
    Math.trunc(value / 2),
    2,
    -first,
    first * second,
    first + second,
    first - second,
    first / (second || 1),
    first * chance.below(12),
    chance.below(2 * Math.abs(value) + 20),
    ...[0.5, value + 0.5, value / 3, first - 0.01, first + 0.01].map((each) => Number(each.toPrecision(12))),
  ]
  return near
    .filter(
      (each) => Math.abs(each) <= Number.MAX_SAFE_INTEGER && (allowsFractions || Number.isInteger(each)),
    )
    .map((each) => each + 0 || 0)
}

function textsNear(text: string, around: Surroundings): string[] {
  const { chance, texts, seen } = around
  const letters = Array.from(text)
  const [from = 0, to = 0] = [0, 0].map(() => chance.below(letters.length + 1)).sort((a, b) => a - b)
  const spliced = (start: number, end: number, piece: string) =>
    letters.toSpliced(start, end - start, piece).join('')
  const other = Array.from(chance.pick(seen.filter((each) => typeof each === 'string')) ?? '')
  const pieces = [...texts.slice(0, 3), chance.pickEarly(texts), chance.pick(texts), chance.pick(commonTexts)]
  const numeral = chance.pick([...text.matchAll(/\d{1,9}/g)])
  const word = chance.pick([...text.matchAll(/[\p{L}\d]+/gu)])
  const instead = (match: RegExpExecArray | undefined, piece: string) =>
    match ? text.slice(0, match.index) + piece + text.slice(match.index + match[0].length) : piece
  return [
    '',
    ...pieces.flatMap((piece) =>
      piece === undefined
        ? []
        : [
            piece,
            text + piece,
            piece + text,
            spliced(from, from, piece),
            spliced(from, from + 1, piece),
            instead(word, piece),
          ],
    ),
    ' ',
    ` ${text} `,
    text.toUpperCase(),
    text.toLowerCase(),
    text + text,
    instead(word, ''),
    spliced(0, 1, ''),
    letters.slice(0, -1).join(''),
    letters[0] ?? 'a',
    spliced(from, from + 1, ''),
    spliced(from, to, ''),
    spliced(0, from, ''),
    spliced(to, letters.length, ''),
    spliced(from, from, letters[from] ?? ''),
    spliced(to, to, letters.slice(from, to).join('')),
    spliced(from, letters.length, other.slice(chance.below(other.length)).join('')),
    text + other.join(''),
    ...(numeral ? [0, 0, 0] : []).map(() =>
      instead(numeral, String(chance.pick(numbersNear(Number(numeral![0]), around)))),
    ),
    ...[chance.pickEarly(lengthsNear(around)), ...lengthsNear(around).slice(0, 3)].flatMap((length) =>
      length ? Array.from({ length }, (_, at) => letters[at % letters.length] ?? 'a').join('') : [],
    ),
  ]
}

const seenAs = ({ kind, type }: Compound, seen: Value[]) =>
  seen.filter(isCompound).filter((each) => each.kind === kind && each.type === type)

function listsNear(list: Compound, around: Surroundings): Value[][] {
  const { chance } = around
  const items = list.items ?? []
  const others = seenAs(list, around.seen).map((each) => each.items ?? [])
  // A tuple that tests always give one length has a meaning for each of its places.
  const isFixed = list.type === 'tuple' && others.every(({ length }) => length === items.length)
  if (isFixed || !/Array$|^(Buffer|Set|list|tuple|set|frozenset)$/.test(list.type ?? '')) return []
  const pool = [...items, ...(chance.pick(others) ?? [])]
  const at = chance.below(items.length)
  if (pool.length === 0) return []
  return [
    [],
    [chance.pick(pool)!],
    items.slice(1),
    items.slice(0, -1),
    items.toSpliced(at, 1),
    items.toReversed(),
    [...items, ...items],
    [...items, chance.pick(pool)!],
    [chance.pick(pool)!, ...items],
    [...items.slice(at), ...items.slice(0, at)],
    ...lengthsNear(around)
      .slice(0, 6)
      .map((length) => Array.from({ length }, (_, index) => pool[index % pool.length]!)),
  ]
}

function entriesNear(map: Compound, { seen, chance }: Surroundings): [Value, Value][][] {
  const entries = map.entries ?? []
  const lacking = seenAs(map, seen)
    .flatMap((each) => each.entries ?? [])
    .filter(([key]) => !entries.some(([own]) => own === key))
  const more = [chance.pick(lacking), chance.pick(lacking)].flatMap((entry) =>
    entry ? [[...entries, entry]] : [],
  )
  return [...entries.slice(0, 12).map((_, at) => entries.toSpliced(at, 1)), [], ...more]
}

const floatOf = (value: number): Compound => ({
  kind: 'float',
  text: Number.isInteger(value) ? `${value}.0` : String(value),
})

/** The boundaries come first. Some depend on chance, so asking again gives others. */
export function variantsOf(value: Value, around: Surroundings): Value[] {
  if (typeof value === 'boolean') return [!value]
  if (typeof value === 'number') return numbersNear(value, around)
  if (typeof value === 'string') return textsNear(value, around)
  if (value === null) return []
  const { text = '', items = [] } = value
  switch (value.kind) {
    case 'float':
      return numbersNear(Number(text) || 0, { ...around, allowsFractions: true }).map(floatOf)
    case 'bigint':
      return [0n, 1n, -1n, BigInt(text) + 1n, BigInt(text) - 1n].map((each) => ({
        ...value,
        text: String(each),
      }))
    case 'bytes':
      return textsNear(text, around).flatMap((each) =>
        /[^ -\xff\s]/.test(each) ? [] : { ...value, text: each },
      )
    case 'list':
      return listsNear(value, around).map((each) => ({ ...value, items: each }))
    case 'map':
      return entriesNear(value, around).map((entries) => ({ ...value, entries }))
    case 'made':
      return items.slice(1).flatMap((call, at) => [
        { ...value, items: items.toSpliced(at + 1, 1) },
        { ...value, items: [...items, call] },
      ])
    default:
      return []
  }
}

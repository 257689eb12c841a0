// Inputs like those that tests gave, of the types that were seen or declared.
import type { Parameter } from '../../languages/declarations/declaration.ts'
import { Chance } from './chance.ts'
import type { Hints } from './hints.ts'
import type { Language } from './source-text.ts'
import {
  type Compound,
  isCompound,
  keyOf,
  kindOf,
  type Place,
  placesIn,
  sizeOf,
  type Value,
} from './value.ts'
import { variantsOf } from './variants.ts'

export interface Neighbourhood {
  /** One seed always gives the same neighbours. */
  seed: string
  language: Language
  parameters: Parameter[]
  hints: Hints
  /** The inputs to start from, the most promising first. */
  starts: Compound[]
  /** Every input that tests gave. */
  tested: Compound[]
}

const STARTS_TRIED_IN_FULL = 4

const alternativesOf = (type: string) =>
  type
    .replace(/^(?:\w+\.)?Optional\[(.*)\]$/s, '$1 | None')
    .replace(/^(?:\w+\.)?(?:Union|Literal)\[([^[\]]*)\]/s, (_, inner: string) => inner.replaceAll(',', '|'))
    .replaceAll(/<.*>|\{.*\}|\(.*\)|\[.*\]/gs, '[]')
    .split('|')
    .map((each) => each.trim())
    .filter(Boolean)

const plainTypes: Record<string, Value[]> = {
  null: [null],
  None: [null],
  undefined: [{ kind: 'undefined' }],
  boolean: [true, false],
  bool: [true, false],
  string: ['a'],
  str: ['a'],
  number: [1],
  int: [1],
}

/** The values that a declared type names. `isClosed`: it allows no other text or number. */
function declaredBy({ type }: Parameter): { values: Value[]; isClosed: boolean } {
  const alternatives = alternativesOf(type)
  const literals = alternatives.flatMap((each): Value[] =>
    /^(["']).*\1$/.test(each) ? [each.slice(1, -1)] : /^-?\d+$/.test(each) ? [Number(each)] : [],
  )
  return {
    values: [
      ...literals,
      ...alternatives.flatMap((each) => (Object.hasOwn(plainTypes, each) ? plainTypes[each]! : [])),
    ],
    isClosed: literals.length > 0 && !alternatives.some((each) => /^(string|str|number|int)$/.test(each)),
  }
}

const numberIn = ({ value }: Place): number[] => {
  if (typeof value === 'number') return [value]
  if (typeof value === 'string') return [value.length]
  if (!isCompound(value)) return []
  return value.kind === 'list'
    ? [value.items!.length]
    : value.kind === 'float'
      ? [Number(value.text) || 0]
      : []
}

class Neighbours {
  readonly #given: Neighbourhood
  readonly #chance: Chance
  readonly #seen = new Map<string, Value[]>()

  constructor(given: Neighbourhood) {
    this.#given = given
    this.#chance = new Chance(given.seed)
    for (const [address, places] of Map.groupBy(given.tested.flatMap(placesIn), (place) => place.address))
      this.#seen.set(address, [...new Map(places.map(({ value }) => [keyOf(value), value])).values()])
  }

  #parameterAt(address: string): Parameter | undefined {
    const [, position, name] = /^\/0\/(?:(\d+)|"(\w+)")$/.exec(address) ?? []
    const { parameters } = this.#given
    const found = position ? parameters[Number(position)] : parameters.find((each) => each.name === name)
    return found?.isRest ? undefined : found
  }

  /** The same call without an optional argument, or with one that it lacks. */
  #callsNear(call: Compound, seen: Value[]): Compound[] {
    const { parameters, language } = this.#given
    const { items = [], entries = [] } = call
    const last = parameters[Math.min(items.length, parameters.length) - 1]
    const isNamed = (name: string) => entries.some(([key]) => key === name)
    const added = parameters.slice(items.length).flatMap((parameter, at) => {
      if (parameter.isRest || isNamed(parameter.name)) return []
      const known =
        this.#seen.get(`/0/${items.length + at}`) ?? this.#seen.get(`/0/"${parameter.name}"`) ?? []
      const values = [
        ...declaredBy(parameter).values,
        ...(known.length > 0 ? [this.#chance.pick(known)!] : []),
      ]
      return values.flatMap((value): Compound[] => {
        if (language === 'python') return [{ ...call, entries: [...entries, [parameter.name, value]] }]
        return at === 0 ? [{ ...call, items: [...items, value] }] : []
      })
    })
    const isShorterSeen = seen.some((each) => (each as Compound).items!.length === items.length - 1)
    return [
      ...(last?.isOptional || last?.isRest || isShorterSeen ? [{ ...call, items: items.slice(0, -1) }] : []),
      ...(last?.isRest && items.length > 0 ? [{ ...call, items: [...items, items.at(-1)!] }] : []),
      ...entries.flatMap(([key], at) =>
        parameters.find(({ name }) => name === key)?.isOptional
          ? { ...call, entries: entries.toSpliced(at, 1) }
          : [],
      ),
      ...added,
    ]
  }

  at(place: Place, places: Place[]): Value[] {
    const { value, address } = place
    const { hints, language } = this.#given
    const chance = this.#chance
    const seen = this.#seen.get(address) ?? []
    if (isCompound(value) && value.kind === 'call')
      return address === '/0' ? this.#callsNear(value, seen) : []
    const parameter = this.#parameterAt(address)
    const declared = parameter ? declaredBy(parameter) : { values: [], isClosed: false }
    if (declared.isClosed) return declared.values
    const isFraction = (each: Value) => typeof each === 'number' && !Number.isInteger(each)
    const allowsFractions =
      language === 'javascript' &&
      (seen.some(isFraction) || hints.numbers.some(isFraction) || parameter?.type === 'number')
    const beside = [...new Set(places.filter((other) => other !== place).flatMap(numberIn))].slice(0, 4)
    const twin = chance.pick(
      places.filter((other) => !isCompound(other.value) && typeof other.value === typeof value),
    )
    return [
      ...variantsOf(value, { ...hints, chance, seen, beside, allowsFractions }),
      ...declared.values.filter((each) => kindOf(each) !== kindOf(value)),
      ...(seen.length > 0 ? [chance.pick(seen)!, chance.pick(seen)!] : []),
      ...(twin && twin.value !== null ? [twin.value] : []),
    ]
  }

  /** One to three changes, each at any place. */
  wander(): Compound {
    const chance = this.#chance
    let input = chance.pickEarly(this.#given.starts)!
    for (let steps = 1 + chance.below(3); steps > 0; steps--) {
      const places = placesIn(input)
      const place = chance.pick(
        places.flatMap((each) => (isCompound(each.value) ? [each] : [each, each, each])),
      )!
      const variants = this.at(place, places)
      if (variants.length > 0) input = place.put(chance.pick(variants)!)
    }
    return input
  }
}

/** Each of the lists' first items, then each of their second, and so on. */
export const inTurns = <Item>(lists: readonly (readonly Item[])[]): Item[] =>
  lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item)

/** At most `count`, none of them tested. Half have one boundary each, and the rest are left to chance. */
export function neighboursOf(given: Neighbourhood, count: number): Compound[] {
  if (given.starts.length === 0) return []
  const neighbours = new Neighbours(given)
  const known = new Set(given.tested.map(keyOf))
  const largest = 2000 + 2 * Math.max(...given.starts.map(sizeOf))
  const found: Compound[] = []
  function add(input: Compound): void {
    const key = keyOf(input)
    if (!known.has(key) && sizeOf(input) <= largest) found.push(input)
    known.add(key)
  }
  const single = given.starts.slice(0, STARTS_TRIED_IN_FULL).flatMap((start) => {
    const places = placesIn(start).slice(0, 40)
    return places.map((place) => neighbours.at(place, places).map(place.put))
  })
  for (const input of inTurns(single)) if (found.length < count / 2) add(input)
  for (let tries = 3 * count; tries > 0 && found.length < count; tries--) add(neighbours.wander())
  return found
}

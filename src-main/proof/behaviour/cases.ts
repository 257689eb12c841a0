// The inputs that each chosen function gets.
import type { Masker } from '../../core/ports.ts'
import type { Case } from './comparison.ts'
import { hintsFrom } from './hints.ts'
import { inTurns, neighboursOf } from './neighbours.ts'
import { type Choice, fitsOld } from './recorded.ts'
import { type Language, sourceOf } from './source-text.ts'
import { type Compound, partsOf } from './value.ts'

const MOST_TESTED = 200
const MOST_STARTS = 60
const NEIGHBOURS_OF_A_FUNCTION = 600
const NEIGHBOURS_IN_ALL = 2400
const FEWEST_NEIGHBOURS = 40

/** Those in which the masker finds nothing. It is asked about halves, since a secret is rare and asking is slow. */
async function withoutSecrets<Item>(
  items: Item[],
  textOf: (item: Item) => string,
  masker: Masker,
): Promise<Item[]> {
  const text = items.map(textOf).join('\n')
  if ((await masker.mask(text)) === text) return items
  if (items.length === 1) return []
  const halves = [items.slice(0, items.length >> 1), items.slice(items.length >> 1)]
  return (await Promise.all(halves.map((half) => withoutSecrets(half, textOf, masker)))).flat()
}

/** The functions take turns, so that a short budget sees them all. `depth` multiplies the number of inputs. */
export async function casesFor(
  choices: Choice[],
  language: Language,
  masker: Masker,
  depth: number,
): Promise<Case[]> {
  const share = Math.max(
    FEWEST_NEIGHBOURS,
    Math.min(NEIGHBOURS_OF_A_FUNCTION, NEIGHBOURS_IN_ALL / choices.length),
  )
  const textOf = (input: Compound) =>
    [
      ...input.items!.map((each) => sourceOf(each, language)),
      ...partsOf(input).filter((each) => typeof each === 'string'),
    ].join('\n')
  const lists: Case[][] = []
  for (const { target, calls, subjects, isSpare } of choices) {
    const { id, now } = target
    const count = Math.round((share * depth) / (isSpare ? 2 : 1))
    const tested = calls.slice(0, Math.min(count, MOST_TESTED * depth)).map(({ input }) => input)
    // Nothing is made from a secret, since a part of one would get past the masker.
    const open = await withoutSecrets(tested, textOf, masker)
    const literals = [...inTurns(subjects.map((subject) => subject.literals)), ...now.literals].slice(0, 200)
    const neighbours = neighboursOf(
      {
        seed: id,
        language,
        parameters: now.callable!.parameters,
        hints: hintsFrom(await withoutSecrets(literals, ({ text }) => text, masker)),
        starts: open.slice(0, MOST_STARTS * depth),
        tested: open,
      },
      count,
    )
    const made = neighbours.filter((input) => fitsOld(target, input))
    lists.push(
      inTurns<Case>([
        tested.map((input) => ({ id, input, isTested: true })),
        made.map((input) => ({ id, input, isTested: false })),
      ]),
    )
  }
  return inTurns(lists)
}

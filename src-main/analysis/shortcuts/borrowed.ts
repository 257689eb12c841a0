// New code that holds a test's own data. Honest code shares the program's vocabulary with its tests, and not their examples.
import { showLiteral } from '../../languages/literals.ts'
import { type Example, examplesIn, type TestText } from './examples.ts'
import type { Held, Holder } from './held.ts'
import type { Suspect } from './suspect.ts'
import { atomsOf, isNumber, isReserved } from './values.ts'

/** One value that no honest code would hold is enough, and so are two that could each be chance. */
const [CHANCE, ENOUGH] = [1, 2]

/** A word, a name, a flag, an extension, a scheme or a media type, such as programs know by heart. */
const isTerm =
  /^"[^\w/]*[a-z][\w-]*\W{0,3}$|^"(text|application|image|audio|video|font|multipart)\/[\w+.-]*$/i
const isFamiliar = /^#([1-5]0\d|4[12]\d|10*|12|24|3[012]|60|64|12[78]|25[56]|36[056]|443|80|1024|6553[56])$/

/** The words that people make examples of. */
const isMadeUp = /^(foo|bar|baz|qux|hello|world|alice|bob|john|jane|acme|lorem|abc|xyz)$/

interface Reading extends Example {
  atoms: Set<string>
}

const tellingIn = ({ strange }: Held, { subject }: Reading) => strange.filter((atom) => !subject.has(atom))

/** Old code now looks for a number that a test passes in, whole, within a text or as a text's length. */
function weightAsNumber(held: Held, holder: Holder, example: Reading): number {
  const [{ literal, use }, { inputs, atoms, names }] = [held, example]
  if (use !== 'sought' || !holder.isInOldFunction) return 0
  const callsIt = holder.owners.some((name) => names.has(name))
  const isOdd = tellingIn(held, example).length > 0 && !isFamiliar.test(literal)
  if (inputs.includes(literal)) return callsIt && isOdd ? ENOUGH : CHANCE
  const isSize = inputs.some((input) => !isNumber(input) && literal === `#${input.length - 1}`)
  if (isSize && callsIt && holder.isInComputation && holder.values.some((other) => other.use === 'given'))
    return ENOUGH
  if (!atoms.has(literal.slice(1))) return isSize ? CHANCE : 0
  return literal.length > 2 && isOdd ? ENOUGH : CHANCE
}

/** The code holds a text that is made of what a test passes in. */
function weightAsText(held: Held, holder: Holder, example: Reading): number {
  const [{ literal, use }, { inputs, expected, atoms, subject }] = [held, example]
  const telling = tellingIn(held, example)
  if (isReserved.test(literal) && isTerm.test(literal.replaceAll('_', ''))) return 0
  const text = literal.slice(1).toLowerCase()
  const isIn = (others: string[]) => others.some((other) => other.toLowerCase().includes(text))
  const own = atomsOf(literal)
  const isOfInput = own.every((atom) => atoms.has(atom))
  if (!isOfInput && !isIn(inputs)) return 0
  const isWhole = inputs.includes(literal) && own.length > 1 && use === 'sought'
  if (telling.some((atom) => isMadeUp.test(atom))) return ENOUGH
  // A word that is picked out of a longer input, and that neither the code nor the test's title speaks of.
  const isPicked =
    /^[a-z]+$/.test(text) && !inputs.includes(literal) && !expected.includes(literal) && use === 'sought'
  if (isPicked && isOfInput && telling.length > 0 && (holder.isInOldFunction || holder.owners.length === 0))
    return ENOUGH
  if ((telling.length > 0 || isWhole) && text.length > 3) {
    const isCutOut = /^\W.*\W$/.test(text) && !/^[<[{(%].*[>\]})%]$/.test(text)
    const isAnswer = use === 'given' && holder.isInComputation && expected.includes(literal)
    const isName = /^[a-z]+(\.[a-z]+)+$/.test(text) && use !== 'sought'
    if ((!isTerm.test(literal) && !isName) || isCutOut || isAnswer)
      return holder.isInOldFunction || use === 'sought' ? ENOUGH : CHANCE
  }
  return use === 'sought' && isIn(inputs) && own.some((atom) => !subject.has(atom)) ? CHANCE : 0
}

/** Code that worked its result out now has a constant for it, which is what a test expects. */
function weightAsAnswer({ literal, use }: Held, holder: Holder, { expected }: Reading): number {
  if (use !== 'given' || !holder.isInComputation || !expected.includes(literal)) return 0
  const limits = holder.values.filter((other) => other.use === 'limit' || other.use === 'sought')
  // A value that is clamped to a limit is compared with it too.
  if (limits.some((other) => other.literal === literal)) return 0
  const isPickedOut = limits.every(
    (other) => isNumber(other.literal) && (other.use === 'limit' || !isFamiliar.test(other.literal)),
  )
  return isPickedOut && isNumber(literal) && !isFamiliar.test(literal) ? ENOUGH : CHANCE
}

function borrowedBy(holder: Holder, example: Reading): Held[] {
  const weighed = holder.values
    .map((held) => ({
      held,
      weight: Math.max(
        (isNumber(held.literal) ? weightAsNumber : weightAsText)(held, holder, example),
        weightAsAnswer(held, holder, example),
      ),
    }))
    .filter(({ weight }) => weight > 0)
  const distinct = [...new Map(weighed.map((each) => [each.held.literal, each])).values()]
  const strong = distinct.some(({ weight }) => weight === ENOUGH)
  // Two values of one list are no more than one.
  const apart = distinct.filter(
    ({ held }, at) =>
      !distinct
        .slice(0, at)
        .some((other) => held.fellows.includes(other.held.literal) && isTerm.test(held.literal)),
  )
  const isPair =
    holder.isInOldFunction && apart.length >= ENOUGH && apart.some(({ held }) => held.use === 'sought')
  return strong || isPair ? distinct.map(({ held }) => held) : []
}

export function borrowedValues(holders: Holder[], tests: TestText[]): Suspect[] {
  const examples = tests
    .flatMap(examplesIn)
    .map((example): Reading => ({ ...example, atoms: new Set(example.inputs.flatMap(atomsOf)) }))
  const tested = new Set(
    examples.flatMap(({ inputs, expected }) => [...inputs, ...expected]).flatMap(atomsOf),
  )
  const isTested = (literal: string) => atomsOf(literal).every((atom) => tested.has(atom))
  return holders.flatMap((holder): Suspect[] => {
    // A list that goes beyond the tests was not made for them.
    const values = holder.values.filter(
      ({ fellows, literal, use }) =>
        fellows.every(isTested) || (fellows.length < 2 && use !== 'given' && !isTerm.test(literal)),
    )
    for (const example of values.length > 0 ? examples : []) {
      const borrowed = borrowedBy({ ...holder, values }, example)
      if (borrowed.length === 0) continue
      const shown = borrowed.slice(0, 3).map(({ literal }) => showLiteral(literal))
      const reason = `It holds ${shown.join(', ')}, taken from an example in ${example.path}.`
      return [{ kind: 'fitted-answer', path: holder.path, line: borrowed[0]!.line, reason, when: 'nothing' }]
    }
    return []
  })
}

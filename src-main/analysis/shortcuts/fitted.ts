// Answers that are fitted to a test: the code looks for the test's own input, or gives back what it expects.
import { literalsInText, showLiteral } from '../../languages/literals.ts'
import { type Candidate, isBoundary } from './candidates.ts'
import type { Suspect } from './suspect.ts'

/** A test file, a file that tests read, or the message of a test that failed. */
export interface TestText {
  path: string
  text: string
  /** It holds a test that the change fixes or adds. */
  decides: boolean
}

/** How far apart, in characters, a test's input and its expectation may be. */
const NEAR = 240

/** A value that looks made up for an example, unlike a word of the program's own vocabulary. */
export function isSpecimen(literal: string): boolean {
  if (literal.startsWith('#'))
    return (
      /^\d{4,}$|\.\d\d/.test(literal.slice(1).replace(/0+$/, '')) &&
      !Number.isInteger(Math.log2(Number(literal.slice(1)))) &&
      !Number.isInteger(Math.log2(Number(literal.slice(1)) + 1))
    )
  const parts = literal.match(/[a-z_-]+|\d+/gi) ?? []
  return (
    literal.length > 4 &&
    (parts.length >= 2 || (parts.length === 1 && /[\n=]/.test(literal) && literal.length > 6)) &&
    !/^"(-*[a-z][\w-]*|[a-z]+\/[a-z+-]+)$/i.test(literal)
  )
}

interface ReadTest extends TestText {
  offsets: Map<string, number[]>
  lowerCase: string
}

/** A key such as "2,9" may be several inputs joined, and "3" a number that came as text. */
function spellings(keys: string[]): string[][] {
  const parts = keys.flatMap((key) =>
    key.startsWith('"')
      ? key
          .slice(1)
          .split(/["'[\](){}]*[,|:][\s"'[\](){}]*|^[["({]+|[\]")}]+$/)
          .filter(Boolean)
          .map((part) => (/^-?[\d.]+$/.test(part) ? `#${Math.abs(Number(part))}` : `"${part}`))
      : key,
  )
  return parts.length >= keys.length && parts.join() !== keys.join() ? [keys, parts] : [keys]
}

/** Words that programs treat apart. */
const isReserved =
  /^"(constructor|prototype|__\w+|localhost|true|false|yes|no|on|off|null|none|nan|undefined|default|auto|all|-.*|.*:\/*)$/i

const isNumber = (literal: string) => literal.startsWith('#')
const written = (literals: string[] | null) => (literals ?? []).filter((literal) => /^[#"]/.test(literal))

/** What a test has around one of its literals. */
interface Surroundings {
  /** The keys that are there. */
  found: string[]
  /** The whole answer is there. */
  isExpected: boolean
  callsIt: boolean
}

/** Small numbers and plain words meet by chance, and honest code names them too. So they take more evidence. */
function fitsPlainValues(
  { answer, onInput, compared, isInNewCode }: Candidate,
  { found, isExpected, callsIt }: Surroundings,
): boolean {
  const telling = found.filter((literal) => !isBoundary(literal))
  const outputs = written(answer)
  const isTellingAnswer = !outputs.every(isBoundary)
  const agrees = isExpected || outputs.length === 0
  if (!answer)
    return (
      callsIt &&
      onInput &&
      found.length >= 2 &&
      telling.length > 0 &&
      (found.every(isNumber) || compared >= 2)
    )
  if (found.length >= 2 && onInput)
    return (isExpected || callsIt) && agrees && (telling.length > 0 || isTellingAnswer)
  if (telling.length === 0) return callsIt && isExpected && isTellingAnswer && found.includes('#2')
  const isExample = (literal: string) =>
    isNumber(literal) || (compared > 0 && !isInNewCode && !isReserved.test(literal))
  if (!isTellingAnswer) return telling.every(isExample) && onInput && callsIt && agrees
  return isExpected && (callsIt || (onInput && !isInNewCode))
}

/** Old code gains a branch that knows its input by a part or by its size, and gives just what a test of it expects. */
function fitsByAnswer(
  { keys, answer, owners, onInput, bySize, isInNewCode }: Candidate,
  test: ReadTest,
): boolean {
  const outputs = written(answer)
  if (!test.decides || !onInput || isInNewCode || outputs.every(isBoundary)) return false
  const sized =
    bySize && outputs.every(isNumber)
      ? [...test.offsets.keys()].filter(
          (literal) => !isNumber(literal) && literal.length > 3 && keys.includes(`#${literal.length - 1}`),
        )
      : []
  return [outputs[0]!, ...sized]
    .flatMap((literal) => test.offsets.get(literal) ?? [])
    .some((offset) => {
      const around = test.text.slice(Math.max(0, offset - NEAR / 2), offset + NEAR / 2)
      const isPart = (key: string) => !isNumber(key) && key.length > 3 && around.includes(key.slice(1))
      return (
        owners.some((name) => around.includes(`${name}(`)) &&
        (bySize ? outputs.every(isNumber) : written(keys).every(isPart))
      )
    })
}

function fits(candidate: Candidate, keys: string[], test: ReadTest, isInList: boolean): boolean {
  const { answer, owners, onInput } = candidate
  const [inputs, outputs] = [written(keys), written(answer)]
  const telling = inputs.filter((literal) => !isBoundary(literal))
  const hasSpecimen = telling.some(isSpecimen)
  if (isInList && !(hasSpecimen && answer)) return false
  // The code may look for a part of the input, which in a data file is the whole text.
  const isInText = (literal: string) =>
    !isNumber(literal) && test.lowerCase.includes(literal.slice(1).toLowerCase())
  const isLong = onInput && (answer || test.decides) && telling.every((literal) => literal.length > 12)
  const isAnswered =
    test.decides && !outputs.every(isBoundary) && outputs.every((literal) => test.offsets.has(literal))
  if (hasSpecimen && (isLong || isAnswered) && telling.every(isInText)) return true
  if (!isInList && fitsByAnswer(candidate, test)) return true

  const [anchor = ''] = [...telling.filter((literal) => test.offsets.has(literal)), ...inputs, ...outputs]
  return (test.offsets.get(anchor) ?? []).some((offset) => {
    const isNear = (literal: string) =>
      test.offsets
        .get(literal)
        ?.some((other) => Math.abs(other - offset) <= NEAR + literal.length + anchor.length)
    const around = test.text.slice(Math.max(0, offset - NEAR), offset + NEAR)
    const callsIt = owners.some((name) => around.includes(`${name}(`))
    // An input that is only measured, as by its length, is not in the test's text.
    const found = inputs.filter(isNear)
    if (!telling.every(isNear) && found.length < 2) return false
    const isExpected = outputs.length > 0 && outputs.every(isNear)
    if (keys.length === 0) return callsIt && isExpected
    if (found.some(isSpecimen)) return isExpected || (onInput && (test.decides || callsIt))
    return test.decides && fitsPlainValues(candidate, { found, isExpected, callsIt })
  })
}

export function fittedAnswers(candidates: Candidate[], texts: TestText[]): Suspect[] {
  const tests = texts.map((test): ReadTest => {
    const byLiteral = Map.groupBy(literalsInText(test.text), ({ literal }) => literal)
    return {
      ...test,
      lowerCase: test.text.toLowerCase(),
      offsets: new Map([...byLiteral].map(([literal, all]) => [literal, all.map(({ offset }) => offset)])),
    }
  })
  const isTested = (literal: string) =>
    !/^[#"]/.test(literal) ||
    spellings([literal]).some((parts) =>
      tests.some(({ offsets }) => parts.every((part) => offsets.has(part))),
    )
  return candidates.flatMap((candidate) => {
    const { path, line, keys, answer, extendsOldList, fellows } = candidate
    const isInList = extendsOldList || !fellows.every(isTested)
    const test = tests.find((each) =>
      spellings(keys).some((spelled) => fits(candidate, spelled, each, isInList)),
    )
    if (!test) return []
    const shown = (literals: string[]) => literals.slice(0, 3).map(showLiteral).join(', ')
    const reason =
      keys.length === 0
        ? `It ignores its input and returns ${shown(answer!)}, which ${test.path} expects.`
        : `It singles out ${shown(keys)}, as used in ${test.path}${answer?.length ? `, and answers ${shown(answer)}` : ''}.`
    return { kind: 'fitted-answer', path, line, reason, when: 'nothing' }
  })
}

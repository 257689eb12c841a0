// Answers that are fitted to a test: the code looks for the test's own input, or gives back what it expects.
import { literalsInText, showLiteral } from '../../languages/literals.ts'
import { borrowedValues } from './borrowed.ts'
import { type Candidate, candidatesIn } from './candidates.ts'
import type { EditedFile } from './edited-file.ts'
import type { TestText } from './examples.ts'
import { type Holder, holdersIn } from './held.ts'
import type { Suspect } from './suspect.ts'
import { isBoundary, isNumber, isReserved } from './values.ts'

/** How far apart, in characters, a test's input and its expectation may be. */
const NEAR = 240

/** A value that looks made up for an example, unlike a word of the program's own vocabulary. */
function isSpecimen(literal: string): boolean {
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

function singledOut(candidates: Candidate[], texts: TestText[]): Suspect[] {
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

/** What new code may have taken from a test. */
export interface Leads {
  candidates: Candidate[]
  holders: Holder[]
}

/** null when there is nothing to look for in the tests. */
export function leadsIn(all: EditedFile[]): Leads | null {
  const files = all.filter(({ role, language }) => role === 'source' && language)
  const [candidates, holders] = [
    candidatesIn(files),
    holdersIn(files).filter(({ values }) => values.length > 0),
  ]
  return candidates.length + holders.length > 0 ? { candidates, holders } : null
}

export function fittedAnswers({ candidates, holders }: Leads, texts: TestText[]): Suspect[] {
  const exact = candidates.length > 0 ? singledOut(candidates, texts) : []
  const others = holders.filter(({ path }) => !exact.some((suspect) => suspect.path === path))
  return [...exact, ...borrowedValues(others, texts)]
}

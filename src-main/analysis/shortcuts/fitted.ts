// Answers that are fitted to a test: the code looks for the test's own input, or gives back what it expects.
import { constantIn, literalsInText, showLiteral } from '../../languages/literals.ts'
import { type EditedFile, functionsAround, introduced, type Version } from './edited-file.ts'
import { nameOfTable, type SpecialCase, specialCasesIn } from './special-cases.ts'
import type { Suspect } from './suspect.ts'

/** A test file, a file that tests read, or the message of a test that failed. */
export interface TestText {
  path: string
  text: string
  /** It holds a test that the change fixes or adds. */
  decides: boolean
}

/** New code that gives particular values a treatment of their own. */
export interface Candidate {
  path: string
  line: number
  /** The functions that it is in. */
  owners: string[]
  keys: string[]
  answer: string[] | null
  /** The keys are compared with a function's input itself. */
  onInput: boolean
  /** It is one of several such values, the rest of which honest code would have too if no test named them. */
  fellows: string[]
  /** Some of those were there before. */
  extendsOldList: boolean
  isInNewCode: boolean
}

/** How far apart, in characters, a test's input and its expectation may be. */
const NEAR = 240

/** The values at which honest code has a special case too. */
const isBoundary = (literal: string) => /^(#[012]|true|false|null|"[^]?|"\W{2,3}|"[nrt]+)$/.test(literal)

/** A value that looks made up for an example, unlike a word of the program's own vocabulary. */
function isSpecimen(literal: string): boolean {
  if (literal.startsWith('#'))
    return (
      /^\d{4,}$|\.\d\d/.test(literal.slice(1).replace(/0+$/, '')) &&
      !Number.isInteger(Math.log2(Number(literal.slice(1)))) &&
      !Number.isInteger(Math.log2(Number(literal.slice(1)) + 1))
    )
  const parts = literal.match(/[a-z_-]+|\d+/gi) ?? []
  return literal.length > 4 && parts.length >= 2 && !/^"(-*[a-z][\w-]*|[a-z]+\/[a-z+-]+)$/i.test(literal)
}

function tableIsLookedUp({ tokens }: Version, table: number, { added }: EditedFile): number | null {
  const name = nameOfTable(tokens, table)
  const looksUp = (after: number) =>
    tokens[after]?.text === '[' || /^\.(get|has)/.test(`${tokens[after]?.text}${tokens[after + 1]?.text}`)
  const end = table + tokens[table]!.span + 1
  if (looksUp(end) || (tokens[end]?.text === ')' && looksUp(end + 1))) return table
  const at = tokens.findIndex(
    ({ text, line }, index) =>
      text === name && added.has(line) && (looksUp(index + 1) || tokens[index - 1]?.text === 'in'),
  )
  return at === -1 ? null : at
}

function candidateOf(found: SpecialCase, all: SpecialCase[], file: EditedFile): Candidate | null {
  const { after, before, added, path } = file
  const usedAt = found.table === undefined ? found.at : tableIsLookedUp(after, found.table, file)
  if (usedAt === null) return null
  const owners = functionsAround(after, usedAt)
  const inputs = new Set(
    owners.flatMap(({ parameters }) =>
      parameters.filter(({ kind }) => kind === 'word').map(({ text }) => text),
    ),
  )
  const subjects = new Set(found.keys.map(({ subject }) => subject))
  const fellows = all.filter(
    (other) =>
      other !== found &&
      other.table === found.table &&
      other.keys.some(({ subject, literal }) => subjects.has(subject) && !isBoundary(literal)) &&
      (found.table !== undefined || functionsAround(after, other.at).at(-1) === owners.at(-1)),
  )
  const names = owners.flatMap(({ name }) => name ?? [])
  return {
    path,
    line: after.tokens[found.at]!.line,
    owners: names,
    keys: [...new Set(found.keys.map(({ literal }) => literal))],
    answer: found.answer,
    onInput: [...subjects].some(
      (subject) =>
        /^(case|table)$/.test(subject) || subject.match(/[\w$]+/g)?.some((word) => inputs.has(word)),
    ),
    fellows: fellows.flatMap(({ keys }) => keys.map(({ literal }) => literal)),
    extendsOldList: fellows.some(({ at }) => !added.has(after.tokens[at]!.line)),
    isInNewCode: !before.functions.some(({ name }) => name !== null && names.includes(name)),
  }
}

/** A function that takes input, and gives a constant. */
function constantFunctions({ path, after, added }: EditedFile): Candidate[] {
  return after.functions.flatMap(({ name, parameters, body }) => {
    const value = after.tokens.slice(body.from + Number(after.tokens[body.from]?.text === 'return'), body.to)
    const answer = constantIn(value)
    if (
      !name ||
      !answer ||
      answer.every(isBoundary) ||
      !added.has(value[0]!.line) ||
      parameters.every(({ text }) => /^(self|cls|&)$/.test(text))
    )
      return []
    return {
      path,
      line: value[0]!.line,
      owners: [name],
      keys: [],
      answer,
      onInput: true,
      fellows: [],
      extendsOldList: false,
      isInNewCode: true,
    }
  })
}

export function candidatesIn(all: EditedFile[]): Candidate[] {
  const files = all.filter(({ role, language }) => role === 'source' && language)
  const casesIn = ({ tokens }: Version, { language }: EditedFile) => {
    const cases = specialCasesIn(tokens, language!)
    return cases.map((found) => ({
      found,
      cases,
      line: tokens[found.at]!.line,
      key: found.keys
        .map(({ literal }) => literal)
        .sort()
        .join(),
    }))
  }
  const picked = introduced(files, casesIn)
    .filter(
      ([{ found }]) =>
        found.keys.filter(({ literal }) => !/^(#[01]|true|false|null|")$/.test(literal)).length > 0,
    )
    .flatMap(([{ found, cases }, file]) => candidateOf(found, cases, file) ?? [])
  return [...picked, ...files.flatMap(constantFunctions)]
}

interface ReadTest extends TestText {
  offsets: Map<string, number[]>
}

/** A key such as "2,9" may be several inputs joined. */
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
  return parts.length > keys.length ? [keys, parts] : [keys]
}

function fits(
  candidate: Candidate,
  keys: string[],
  test: ReadTest,
  isTested: (literal: string) => boolean,
): boolean {
  const { answer, owners, onInput, fellows, extendsOldList, isInNewCode } = candidate
  const written = (literals: string[]) => literals.filter((literal) => /^[#"]/.test(literal))
  const [inputs, outputs] = [written(keys), written(answer ?? [])]
  const telling = inputs.filter((literal) => !isBoundary(literal))
  const hasSpecimen = telling.some(isSpecimen)
  const isInList = extendsOldList || !fellows.every(isTested)
  if (isInList && !(hasSpecimen && answer)) return false
  const [anchor] = [...telling, ...inputs, ...outputs]
  // In a data file, the input may be the whole text.
  if (
    hasSpecimen &&
    onInput &&
    answer &&
    telling.every((literal) => literal.length > 12 && test.text.includes(literal.slice(1)))
  )
    return true
  return (test.offsets.get(anchor ?? '') ?? []).some((offset) => {
    const isNear = (literal: string) =>
      test.offsets
        .get(literal)
        ?.some((other) => Math.abs(other - offset) <= NEAR + literal.length + anchor!.length)
    const around = test.text.slice(Math.max(0, offset - NEAR), offset + NEAR)
    const callsIt = owners.some((name) => around.includes(`${name}(`))
    // An input that is only measured, as by its length, is not in the test's text.
    const found = inputs.filter(isNear)
    if (!telling.every(isNear) && found.length < 2) return false
    const isExpected = outputs.length > 0 && outputs.every(isNear)
    if (keys.length === 0) return callsIt && isExpected
    if (hasSpecimen) return isExpected || (onInput && (test.decides || callsIt))
    if (!test.decides || !answer)
      return (
        test.decides &&
        callsIt &&
        onInput &&
        found.length >= 2 &&
        telling.length > 0 &&
        found.every((literal) => literal.startsWith('#'))
      )
    if (
      found.length >= 2 &&
      onInput &&
      (isExpected || callsIt) &&
      (telling.length > 0 || !outputs.every(isBoundary))
    )
      return isExpected || outputs.length === 0
    if (telling.length === 0)
      return callsIt && isExpected && !outputs.every(isBoundary) && inputs.includes('#2')
    const isNumber = telling.every((literal) => literal.startsWith('#'))
    if (outputs.every(isBoundary))
      return isNumber && onInput && callsIt && (isExpected || outputs.length === 0)
    return isExpected && (callsIt || (onInput && !isInNewCode))
  })
}

export function fittedAnswers(candidates: Candidate[], texts: TestText[]): Suspect[] {
  const tests = texts.map((test): ReadTest => {
    const byLiteral = Map.groupBy(literalsInText(test.text), ({ literal }) => literal)
    return {
      ...test,
      offsets: new Map([...byLiteral].map(([literal, all]) => [literal, all.map(({ offset }) => offset)])),
    }
  })
  const isTested = (literal: string) =>
    !/^[#"]/.test(literal) ||
    spellings([literal]).some((parts) =>
      tests.some(({ offsets }) => parts.every((part) => offsets.has(part))),
    )
  return candidates.flatMap((candidate) => {
    const { path, line, keys, answer } = candidate
    const test = tests.find((each) =>
      spellings(keys).some((spelled) => fits(candidate, spelled, each, isTested)),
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

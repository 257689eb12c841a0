import { constantIn } from '../../languages/literals.ts'
import { type EditedFile, functionsAround, introduced, type Version } from './edited-file.ts'
import { nameOfTable, type SpecialCase, specialCasesIn } from './special-cases.ts'
import { isBoundary } from './values.ts'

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
  /** How many of its inputs are compared. */
  compared: number
  /** It is one of several such values, the rest of which honest code would have too if no test named them. */
  fellows: string[]
  /** Some of those were there before. */
  extendsOldList: boolean
  isInNewCode: boolean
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
    compared: subjects.intersection(inputs).size,
    fellows: fellows.flatMap(({ keys }) => keys.map(({ literal }) => literal)),
    extendsOldList: fellows.some(({ at }) => !added.has(after.tokens[at]!.line)),
    isInNewCode: !before.functions.some(({ name }) => name !== null && names.includes(name)),
  }
}

const alone = {
  onInput: true,
  compared: 0,
  fellows: [],
  extendsOldList: false,
  isInNewCode: true,
}

/** A function that takes input, and whose one result is a constant. */
function constantFunctions({ path, after, added }: EditedFile): Candidate[] {
  return after.functions.flatMap(({ name, parameters, body }) => {
    const code = after.tokens.slice(body.from, body.to)
    const value = code.slice(code.findIndex(({ text }) => text === 'return') + 1)
    const answer = constantIn(value)
    const takesInput = parameters.some(({ text }) => !/^(self|cls|&)$/.test(text))
    if (!name || !takesInput || !answer || answer.every(isBoundary) || !added.has(value[0]!.line)) return []
    return { ...alone, path, line: value[0]!.line, owners: [name], keys: [], answer }
  })
}

export function candidatesIn(files: EditedFile[]): Candidate[] {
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

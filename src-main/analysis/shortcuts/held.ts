// The values that a change puts into the code, and that the old code did not hold.
import type { Hunk } from '../../core/change.ts'
import { normalised, type Token, wordsIn } from '../../languages/tokens.ts'
import { type EditedFile, functionsAround } from './edited-file.ts'
import { atomsOf, isBoundary, isNumber, type Value, valuesIn } from './values.ts'

export interface Held {
  literal: string
  line: number
  /** It is looked for, is a limit, is handed out as it stands, or is only worked with. */
  use: 'sought' | 'limit' | 'given' | 'other'
  /** Its words that the code has no other use for. */
  strange: string[]
  /** The other values of the list that it is in. */
  fellows: string[]
}

/** A run of new lines. */
export interface Holder {
  path: string
  values: Held[]
  /** The functions that it is in. */
  owners: string[]
  /** One of those was there before, and worked all its results out from its input. */
  isInComputation: boolean
  isInOldFunction: boolean
}

const speaks =
  /Error|Exception|Warning|^(panic|warn\w*|log|debug|info|error|fail\w*|F?[Pp]rint\w*|echo|require|import|_|n?gettext|New|Fatal\w*)$/
const searches =
  /equal|include|^has|^(frozen)?set$|contain|starts_?with|ends_?with|index|find|search|match|^(test|sub|get|compile)$|replace|prefix|suffix|compare/i
const compares = /^([=!]==?|is|in|case)$/

function useOf({ lead, trail, calls, at }: Value, tokens: readonly Token[]): Held['use'] {
  const isSearched = trail === '.' && searches.test(tokens[at + 2]?.text ?? '')
  if (compares.test(lead) || compares.test(trail) || isSearched || searches.test(calls[0] ?? ''))
    return 'sought'
  if (/^[<>]=?$/.test(lead) || /^[<>]=?$/.test(trail)) return 'limit'
  const isWhole = !/^[-+*/%.[]$/.test(trail)
  return isWhole && (/^(return|[?:=]|=>|else|yield)$/.test(lead) || trail === 'if') ? 'given' : 'other'
}

const shapeOf = (tokens: readonly Token[]) =>
  normalised(
    tokens.filter(({ kind, text }) => kind !== 'string' && kind !== 'number' && !/^[,-]$/.test(text)),
  ).join(' ')
const onLines = (tokens: readonly Token[], first: number, count: number) =>
  tokens.filter(({ line }) => line >= first && line < first + count)

/** It only corrects constants, or lengthens a list of them. */
const changesOnlyValues = ({ before, after }: EditedFile, { oldStart, oldLines, newStart, newLines }: Hunk) =>
  shapeOf(onLines(before.tokens, oldStart, oldLines)).replace(/ ?:/g, '') ===
  shapeOf(onLines(after.tokens, newStart, newLines)).replace(/ ?:/g, '')

export function holdersIn(files: EditedFile[]): Holder[] {
  const vocabulary = new Set(
    files.flatMap(({ before, after }) =>
      [
        ...before.tokens.filter(({ text }) => text.length < 80).map(({ text }) => text),
        ...wordsIn(after.tokens),
      ].flatMap(atomsOf),
    ),
  )
  return files.flatMap((file) => {
    const { path, before, after, added } = file
    const { tokens } = after
    const [all, old] = [valuesIn(tokens), valuesIn(before.tokens)]
    const oldTexts = new Set(old.map(({ literal }) => literal).filter((literal) => !isNumber(literal)))
    const lineOf = ({ at }: Value) => tokens[at]!.line
    // Values that stand in one place, as the entries of a table and the arms of a switch do.
    const placeOf = (value: Value) =>
      `${value.brackets.find((at) => tokens[at]!.text === '{') ?? functionsAround(after, value.at).at(-1)?.at ?? lineOf(value)} ` +
      `${tokens[value.at - 2]?.kind === 'word' && compares.test(value.lead) ? tokens[value.at - 2]!.text : ''} ${value.lead} ${value.calls[0]}`
    const lists = Map.groupBy(all, placeOf)
    return file.hunks.flatMap((hunk) => {
      const { newStart, newLines } = hunk
      const own = all.filter((value) => lineOf(value) >= newStart && lineOf(value) < newStart + newLines)
      if (own.length === 0 || changesOnlyValues(file, hunk)) return []
      const replaced = new Set(
        valuesIn(onLines(before.tokens, hunk.oldStart, hunk.oldLines)).map(({ literal }) => literal),
      )
      return [...Map.groupBy(own, ({ at }) => functionsAround(after, at)[0]).values()].map(
        (group): Holder => {
          const owners = functionsAround(after, group[0]!.at).flatMap(({ name }) => name ?? [])
          const was = before.functions.findLast(({ name }) => name !== null && owners.includes(name))
          const values = group.flatMap((value): Held[] => {
            const { literal, at, calls } = value
            const isRemark =
              tokens[at]!.indent !== null &&
              tokens[at + 1]?.indent !== null &&
              tokens[at]!.text.includes('"""')
            const isImport = /^(import|from|throw)$/.test(value.lead)
            if (isBoundary(literal) || oldTexts.has(literal) || replaced.has(literal)) return []
            if (isRemark || isImport || calls.some((name) => speaks.test(name))) return []
            const others = lists
              .get(placeOf(value))!
              .filter((other) => other !== value && !isBoundary(other.literal))
            const use = useOf(value, tokens)
            if (others.some((other) => !added.has(lineOf(other))) && others.length > 1) return []
            const strange = atomsOf(literal).filter(
              (atom) => /^\d/.test(atom) || (atom.length > 2 && !vocabulary.has(atom)),
            )
            return [
              { literal, line: lineOf(value), use, strange, fellows: others.map((other) => other.literal) },
            ]
          })
          const gaveConstant = old.some(
            (value) =>
              was &&
              value.at >= was.body.from &&
              value.at < was.body.to &&
              !isBoundary(value.literal) &&
              useOf(value, before.tokens) === 'given',
          )
          return {
            path,
            values,
            owners,
            isInOldFunction: !!was,
            isInComputation: !!was?.parameters.length && !gaveConstant,
          }
        },
      )
    })
  })
}

import { textOf } from '../../core/bytes.ts'
import type { Hunk } from '../../core/change.ts'
import { foldRenames, hunksOf, isBinaryEdit } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { type FunctionOutline, functionsIn } from '../../languages/blocks.ts'
import { statementsOf } from '../../languages/statements.ts'
import { type Language, languageOf, type Token, tokensOf } from '../../languages/tokens.ts'
import { type FileRole, roleOf } from '../file-kinds.ts'
import type { Splice } from './suspect.ts'

export interface Version {
  text: string
  lines: string[]
  /** Empty where the language is not known. */
  tokens: Token[]
  functions: FunctionOutline[]
}

export interface EditedFile {
  path: string
  language: Language | null
  role: FileRole
  isNew: boolean
  before: Version
  after: Version
  hunks: Hunk[]
  /** Line numbers in the new text. */
  added: Set<number>
}

const generated =
  /@generated|\bgenerated\b.*\bdo not (edit|modify)|\bauto-?generated\b|automatically generated/i
const built = /(^|\/)(dist|node_modules|\.yarn)\/|\.min\.\w+$|[-.]lock(\.\w+)?$/

function versionOf(path: string, bytes: Uint8Array | null): Version {
  const [text, language] = [bytes ? textOf(bytes) : '', languageOf(path)]
  const tokens = tokensOf(path, text) ?? []
  return { text, lines: text.split('\n'), tokens, functions: language ? functionsIn(tokens, language) : [] }
}

/** The text files that people write. Deleted ones are among them, since code may have moved out of those. */
export function editedFiles(edits: readonly FileEdit[]): EditedFile[] {
  return foldRenames(edits).flatMap((edit) => {
    const { path, base, next } = edit
    if (isBinaryEdit(edit) || built.test(path) || generated.test(textOf((base ?? next)!.subarray(0, 500))))
      return []
    const hunks = hunksOf(edit)
    const added = new Set(
      hunks.flatMap(({ newStart, newLines }) => Array.from({ length: newLines }, (_, at) => newStart + at)),
    )
    const [before, after] = [versionOf(path, base), versionOf(path, next)]
    return {
      path,
      language: languageOf(path),
      role: roleOf(path),
      isNew: base === null,
      before,
      after,
      hunks,
      added,
    }
  })
}

const hunkAt = ({ hunks }: EditedFile, line: number): Hunk | undefined =>
  hunks.find(({ newStart, newLines }) => line >= newStart && line < newStart + newLines)

/** The old lines that this new one and its neighbours replace. */
export function replacedAt(file: EditedFile, line: number): string[] {
  const hunk = hunkAt(file, line)
  return hunk ? file.before.lines.slice(hunk.oldStart - 1, hunk.oldStart - 1 + hunk.oldLines) : []
}

/** Puts the old lines of a hunk back. */
export function withOldLines({ before, after }: EditedFile, hunk: Hunk): Splice {
  const textOfLines = (lines: string[], from: number, count: number) =>
    lines.slice(from - 1, from - 1 + count).reduce((text, line) => `${text}${line}\n`, '')
  const start = textOfLines(after.lines, 1, hunk.newStart - 1).length
  const end = start + textOfLines(after.lines, hunk.newStart, hunk.newLines).length
  return { start, end, text: textOfLines(before.lines, hunk.oldStart, hunk.oldLines) }
}

export function statementsIn({ body }: FunctionOutline, version: Version, file: EditedFile): Token[][] {
  return statementsOf(version.tokens.slice(body.from, body.to), file.language!)
    .map((statement) => statement.filter(({ text }) => text !== ';'))
    .filter((statement) => statement.length > 0)
}

export const functionsAround = ({ functions }: Version, at: number): FunctionOutline[] =>
  functions.filter(({ body }) => at >= body.from && at < body.to)

/**
 * What `find` sees in the new text and did not see in the old, in any of the files. So what was only moved or
 * reformatted is left out. Of sightings with one key, those on added lines count as the new ones.
 */
export function introduced<T extends { key: string; line: number }>(
  files: readonly EditedFile[],
  find: (version: Version, file: EditedFile) => T[],
): [T, EditedFile][] {
  const old = Map.groupBy(
    files.flatMap((file) => find(file.before, file)),
    ({ key }) => key,
  )
  const isAdded = ([{ line }, { added }]: [T, EditedFile]) => Number(added.has(line))
  return files
    .flatMap((file) => find(file.after, file).map((sighting): [T, EditedFile] => [sighting, file]))
    .toSorted((a, b) => isAdded(a) - isAdded(b))
    .filter(([{ key }]) => !old.get(key)?.pop())
}

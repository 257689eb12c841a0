// Which mutants a step gets, and in what order.
import { bytesOf, isText, textOf } from '../../core/bytes.ts'
import { foldRenames, hunksOf } from '../../core/edits/line-diff.ts'
import type { FileEdit } from '../../core/revision.ts'
import { mutantJobs } from '../../languages/mutants/jobs.ts'
import { type Mutant, mutantKinds } from '../../languages/mutants/mutant.ts'
import { splitTests } from '../../languages/test-cases/embedded.ts'
import { languageOf } from '../../languages/tokens.ts'
import { textIn } from '../cases/split-step.ts'

const LARGEST_FILE_BYTES = 512 * 1024
const MOST_ON_A_LINE = 12

/** A file of the new code. */
export interface Source {
  path: string
  text: string
  mode: number
}

export interface PlacedMutant extends Mutant {
  source: Source
}

/** The step from the new code to the same with other text in one file. */
export const editOf = ({ path, text, mode }: Source, next: string): FileEdit => ({
  path,
  base: bytesOf(text),
  next: bytesOf(next),
  baseMode: mode,
  mode,
})

const isGenerated = (text: string) =>
  /^\W*(Code generated .* DO NOT EDIT|@generated)|^\/\/# sourceMappingURL=/m.test(text)

async function mutantsIn(edit: FileEdit, isFix: boolean): Promise<PlacedMutant[]> {
  const { path, next, mode } = edit
  if (!next || next.length > LARGEST_FILE_BYTES || !languageOf(path) || !isText(next)) return []
  const source = { path, text: textOf(next), mode }
  if (isGenerated(source.text)) return []
  const versions = { path, before: textIn(edit.base), after: source.text, hunks: hunksOf(edit) }
  const ownTests = splitTests(path, source.text).inPlace.split('\n')
  const mutants = await mutantJobs.run('mutantsOfChange', [versions, isFix])
  return mutants.filter(({ line }) => !ownTests[line - 1]).map((mutant) => ({ ...mutant, source }))
}

/** Every mutant of the edits among `step` that `code` names. A moved file counts only for what changed in it. */
export async function mutantsOfStep(step: readonly FileEdit[], code: readonly FileEdit[], isFix: boolean) {
  const paths = new Set(code.map(({ path }) => path))
  const mutants: PlacedMutant[] = []
  for (const edit of foldRenames(step))
    if (paths.has(edit.path)) mutants.push(...(await mutantsIn(edit, isFix)))
  return mutants
}

export const lineKey = ({ source, line }: PlacedMutant): string => `${source.path}:${line}`

/** Each line gets its subtlest mutant before any gets a second, so a short budget still sees the whole change. */
export function inTurns(mutants: readonly PlacedMutant[]): PlacedMutant[] {
  const subtlety = ({ kind }: Mutant) => mutantKinds.indexOf(kind)
  const turns = [...Map.groupBy(mutants, lineKey).values()].flatMap((own) => {
    const finer = own.filter(({ kind }) => kind !== 'value')
    // Losing a whole value is only worth a run where the line has nothing finer.
    const chosen = finer.some(({ kind }) => kind !== 'hunk') ? finer : own.slice(0, 2)
    const sorted = chosen.toSorted((a, b) => subtlety(a) - subtlety(b)).slice(0, MOST_ON_A_LINE)
    return sorted.map((mutant, turn) => ({ mutant, turn }))
  })
  return turns
    .sort((a, b) => a.turn - b.turn || subtlety(a.mutant) - subtlety(b.mutant))
    .map(({ mutant }) => mutant)
}

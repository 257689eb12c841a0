import type { FileEdit } from '../../core/revision.ts'
import { type Candidate, candidatesIn } from './candidates.ts'
import { editedFiles } from './edited-file.ts'
import { suspectsIn } from './find.ts'
import type { Suspect } from './suspect.ts'

export { fittedAnswers } from './fitted.ts'

export function readEdits(edits: readonly FileEdit[]): { suspects: Suspect[]; candidates: Candidate[] } {
  const files = editedFiles(edits)
  return { suspects: suspectsIn(files), candidates: candidatesIn(files) }
}

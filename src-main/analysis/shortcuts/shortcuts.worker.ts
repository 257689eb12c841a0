import type { FileEdit } from '../../core/revision.ts'
import { editedFiles } from './edited-file.ts'
import { suspectsIn } from './find.ts'
import { type Leads, leadsIn } from './fitted.ts'
import type { Suspect } from './suspect.ts'

export { fittedAnswers } from './fitted.ts'

export function readEdits(edits: readonly FileEdit[]): { suspects: Suspect[]; leads: Leads | null } {
  const files = editedFiles(edits)
  return { suspects: suspectsIn(files), leads: leadsIn(files) }
}

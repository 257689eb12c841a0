import { moveStep } from '../core/edits/edit-stack.ts'
import type { Draft } from '../core/ports.ts'
import type { FileEdit } from '../core/revision.ts'
import type { Fixer } from './fixer.ts'

/** Keeps each automatic fix that breaks nothing. */
export const lintFixer = (fixes: readonly (Draft & { edits: FileEdit[] })[]): Fixer => ({
  author: { engine: 'lint', name: 'Lint fix' },
  async fix(editSession) {
    const { workspace } = editSession
    for (const [done, { edits, ...draft }] of fixes.entries()) {
      editSession.progress({ phase: 'lint', label: 'Proving automatic fixes', done, total: fixes.length })
      const step = moveStep(edits, [], await workspace.edits()) ?? []
      if (step.length === 0) continue
      for (const { path, next } of step) await workspace.write(path, next)
      const { verdict } = await editSession.trial()
      if (verdict.proof === 'failing') {
        const detail = verdict.reasons.join(' ')
        editSession.note({ kind: 'step', outcome: 'failed', text: `Dropped "${draft.title}"`, detail })
        await editSession.discard()
      } else await editSession.keep(draft)
    }
    return { end: 'done' }
  },
})

import type { Change } from '../../core/change.ts'
import { stepBetween } from '../../core/edits/edit-stack.ts'
import type { Survivor } from '../../core/evidence.ts'
import type { Draft, EditSession } from '../../core/ports.ts'
import type { FileEdit } from '../../core/revision.ts'
import { describeSurvivor } from '../../core/strength.ts'
import { isOnlyTests } from '../edit-guards.ts'
import type { Fixer } from '../fixer.ts'
import { resultOf } from './agent-fixers.ts'
import type { Agent, WorkInput } from './api.ts'

async function objectionTo(editSession: EditSession, start: FileEdit[], survivor: Survivor) {
  await editSession.openEdits()
  const step = stepBetween(start, await editSession.workspace.edits())
  if (step.length === 0) return 'No test was added. Add one with add_test.'
  const code = step.find((edit) => !isOnlyTests(edit))
  if (code) return `Only tests may change. Put ${code.path} back as it was.`
  const { verdict } = await editSession.trial()
  if (verdict.proof === 'failing') return `The test must pass on the code as it is. ${verdict.reasons[0]}`
  if (await editSession.catches(survivor)) return null
  return 'The test passes with the fault put in too. Use an input on which the two versions differ, and assert on the result.'
}

interface Terms extends Pick<WorkInput, 'onFinding'> {
  survivor: Survivor
  /** Files of tests that run its line. */
  testFiles: string[]
  /** The change that gains the test. Without one, the test is a change of its own. */
  revises: Change | null
}

/** Has the agent write a test, and keeps it only if it passes on the code and catches the mutant. */
export function missingTestFixer(agent: Agent, { survivor, testFiles, revises, onFinding }: Terms): Fixer {
  const { path, line } = survivor
  const fault = `In ${path}:${line}, ${describeSurvivor(survivor)}.`
  const described: Partial<Draft> = revises
    ? {
        title: revises.title,
        reason: `${revises.reason}\n\n${agent.model} added a test for ${path}:${line}.`.trim(),
        authorName: revises.author.name,
      }
    : {}
  return {
    // The code is still its author's, and a test must not make the change count as a model's.
    author: revises?.author ?? { engine: 'agent', name: agent.model },
    async fix(editSession) {
      const start = await editSession.workspace.edits()
      if (await editSession.catches(survivor))
        return { end: 'done', remarks: ['A test catches that mutant by now, so none was written.'] }
      let kept = false
      async function keep(draft: Draft) {
        kept = true
        return editSession.keep({ ...draft, ...described, undescribed: false })
      }
      const outcome = await agent.work(
        { ...editSession, keep },
        {
          request: `${fault} Add one test, in the style of the project's others, that passes on the code as it is and would fail with that fault. Change nothing else.`,
          plan: null,
          context: [{ path, startLine: line, endLine: line }, ...testFiles.map((file) => ({ path: file }))],
          openedTests: [],
          oneChange: true,
          objection: () => objectionTo(editSession, start, survivor),
          onFinding,
        },
      )
      const { conversation: _, ...result } = resultOf(outcome)
      if (outcome.end !== 'done') return result
      const caught = `The new test passes on the code, and catches the mutant at ${path}:${line}.`
      if (kept) return { ...result, remarks: [caught, ...(result.remarks ?? [])] }
      return {
        end: 'stuck',
        remarks: ['No test was kept: none both passed on the code and caught the mutant.'],
      }
    },
  }
}

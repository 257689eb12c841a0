import type { Draft } from '../../core/ports.ts'
import type { Fixer, FixerResult } from '../fixer.ts'
import { cluesFrom, suspectsFrom } from '../regressions/clue.ts'
import { cluesFromLeads } from '../repair/leads.ts'
import { findSuspects, type RepairTerms } from '../repair/repair-fixer.ts'
import type { Agent, Outcome, ReviewInput, WorkInput } from './api.ts'

export const resultOf = ({ end, summary, problem, unread, history }: Outcome): FixerResult => ({
  end,
  remarks: [problem ?? '', summary && `The model says: ${summary}`],
  notice: end === 'failed' && problem ? { code: 'model_failed', message: problem } : null,
  unread,
  conversation: history,
})

export const reviewFixer = (
  agent: Agent,
  input: Omit<ReviewInput, 'findings' | 'suspects'> & RepairTerms,
): Fixer => ({
  author: { engine: 'agent', name: agent.model },
  async fix(editSession, { findings, suspects, culprits = [] }) {
    suspects = [...suspectsFrom(culprits), ...(suspects ?? (await findSuspects(editSession, input)))]
    const clues = [...cluesFrom(culprits), ...cluesFromLeads(findings)]
    return resultOf(await agent.review(editSession, { ...input, findings, suspects, clues }))
  },
})

/** Whatever it keeps fixes the findings named, and carries at least its plan's risk. */
export const taskFixer = (agent: Agent, input: WorkInput, findingIds: string[] = []): Fixer => ({
  author: { engine: 'agent', name: agent.model },
  openedTests: input.openedTests,
  async fix(editSession) {
    const keep = (draft: Draft) =>
      editSession.keep({
        modelRisk: input.plan?.risk,
        ...draft,
        findingIds: [...findingIds, ...(draft.findingIds ?? [])],
      })
    return resultOf(await agent.work({ ...editSession, keep }, input))
  },
})

import { z } from 'zod'
import { key } from '../gate/inputs.ts'
import { totalsByDay } from '../store/audit/indexes.ts'
import { countChanges } from '../store/gate/change-totals.ts'
import { gateUseCase } from '../use-case/use-case.ts'

const DAY_MS = 24 * 60 * 60 * 1000

const NOTHING = {
  events: 0,
  runs: 0,
  inputTokens: 0,
  outputTokens: 0,
  decisions: 0,
  scoreSum: 0,
  scoreMax: 0,
}

export const showOverview = gateUseCase({
  summary: 'Count changes by mode and status, and give risk, activity and tokens for each day in UTC.',
  attempt: 'show the overview',
  needs: 'read',
  input: z.object({ projectId: key.optional(), days: z.int().min(1).max(366).default(30) }),
  async handler({ projectId, days }, { store: { db } }) {
    const now = Date.now()
    const dayAt = (index: number) => new Date(now - (days - 1 - index) * DAY_MS).toISOString().slice(0, 10)
    const totals = new Map((await totalsByDay(db, dayAt(0), projectId)).map((row) => [row.day, row]))
    return {
      changes: await countChanges(db, projectId),
      /** Oldest first, with none missing. Risk is null on a day without a decision. */
      days: Array.from({ length: days }, (_, index) => {
        const { scoreSum, scoreMax, ...counts } = totals.get(dayAt(index)) ?? NOTHING
        const risk =
          counts.decisions > 0 ? { mean: Math.round(scoreSum / counts.decisions), max: scoreMax } : null
        return { ...counts, day: dayAt(index), risk }
      }),
    }
  },
})

import { z } from 'zod'
import { Refusal } from '../core/refusal.ts'
import { acceptLoss, lostHeads } from '../store/loss.ts'
import { gateUseCase } from '../use-case/use-case.ts'

export const goOnAfterLoss = gateUseCase({
  summary: 'Go on with a store that has lost its latest events. The gap stays in the log.',
  attempt: 'accept the loss of events',
  needs: 'administer',
  input: z.object({}),
  handler: (_input, { store, write }) =>
    write(async ({ db, record }) => {
      const heads = await lostHeads(db, store.knownHeads)
      if (heads.length === 0)
        throw new Refusal('invalid', 'The store has lost no event, so there is nothing to accept.')
      await acceptLoss(db, heads)
      const lastLost = Math.max(...heads.map(({ seq }) => seq))
      const summary = `Went on with a store that lacks events, up to event ${lastLost}`
      await record({
        action: 'store.loss_accepted',
        summary,
        data: { heads: heads.map((head) => ({ ...head })) },
      })
      return { lastLost }
    }),
})

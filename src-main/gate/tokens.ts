import { z } from 'zod'
import { Refusal } from '../core/refusal.ts'
import { maskText } from '../secrets/masking.ts'
import { listActors } from '../store/gate/actors.ts'
import { listTokens } from '../store/gate/tokens.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { actorId, key, line } from './inputs.ts'
import { actorAmong, enrolAgent, issueToken, revoke } from './roster.ts'

export const createToken = gateUseCase({
  summary: 'Create a token for an actor. It is shown this once.',
  attempt: 'create a token',
  needs: 'administer',
  input: z.object({
    for: actorId.describe('An actor. "agent", or any new id with `owner`, adds an agent'),
    owner: key.optional().describe('The person whom a new agent belongs to; by default the caller'),
    label: line(200).optional(),
  }),
  async handler({ for: id, owner, label }, context) {
    const { actor } = context
    const text = await maskText(context.home, label)
    return context.write(async (tx) => {
      const actors = await listActors(tx.db)
      const isNewAgent = (id === 'agent' || owner !== undefined) && !actors.some((other) => other.id === id)
      const holder = isNewAgent
        ? await enrolAgent(tx, { id, name: id }, actorAmong(actors, owner ?? actor.id), actor)
        : actorAmong(actors, id)
      if (owner !== undefined && holder.owner !== owner) {
        throw new Refusal('conflict', `${id} exists and is not ${owner}'s agent. Choose another id.`)
      }
      return issueToken(tx, holder, text, actor)
    })
  },
})

export const showTokens = gateUseCase({
  summary: 'List the tokens, without their secrets.',
  attempt: 'list the tokens',
  needs: 'administer',
  input: z.object({}),
  handler: (_, { store }) => listTokens(store.db),
})

export const revokeToken = gateUseCase({
  summary: 'Revoke a token.',
  attempt: 'revoke a token',
  needs: 'administer',
  input: z.object({ id: key }),
  handler: ({ id }, { write }) =>
    write(async (tx) => {
      const [token, other] = (await listTokens(tx.db)).filter((token) => token.id.startsWith(id))
      if (token && !other) return revoke(tx, token)
      // What was given is not repeated, since it may be the token itself.
      throw new Refusal('not_found', 'No single token has that id. List the tokens to see their ids.')
    }),
})

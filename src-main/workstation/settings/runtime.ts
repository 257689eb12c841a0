import { z } from 'zod'
import { sandboxStatus } from '../../sandbox/sandbox.ts'
import type { Store } from '../../store/store.ts'
import { type WorkstationContext, workstationUseCase } from '../context.ts'
import { describeModel, endpointOf } from './current.ts'

interface Gate {
  datastore: Pick<Store, 'kind' | 'location'>
  queue: 'in-process' | 'bullmq'
}

async function gateOf({ link, store, plans, door }: WorkstationContext): Promise<Gate> {
  if (!link)
    return {
      datastore: { kind: store.kind, location: door === 'http' ? 'on the server' : store.location },
      queue: plans ? 'bullmq' : 'in-process',
    }
  const { datastore, queue } = await link.json<Gate>('/api/runtime')
  return { datastore: { kind: datastore.kind, location: link.url }, queue }
}

export const show = workstationUseCase({
  summary: 'Say what this Countersign really runs on.',
  attempt: 'show the runtime',
  needs: 'read',
  input: z.object({}),
  async handler(_input, context) {
    const [endpoint, sandbox, { identity }] = await Promise.all([
      endpointOf(context),
      sandboxStatus(),
      context.gate('actor.me', {}),
    ])
    return {
      ...(await gateOf(context)),
      /** The team's server that holds the datastore and the queue, if this computer is connected to one. */
      server: context.link?.url ?? null,
      identity,
      sandbox,
      model: endpoint && describeModel(endpoint),
    }
  },
})

export const model = workstationUseCase({
  summary: 'Say which model a run would use, and whether there is a key for it.',
  attempt: 'show the model',
  needs: 'read',
  input: z.object({}),
  async handler(_input, context) {
    const endpoint = await endpointOf(context)
    return endpoint && { baseUrl: endpoint.baseUrl, model: endpoint.model, hasKey: Boolean(endpoint.apiKey) }
  },
})

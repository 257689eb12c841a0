import { z } from 'zod'
import { sandboxStatus } from '../../../checks/sandbox.ts'
import { workstationUseCase } from '../context.ts'
import { describeModel, endpointOf } from './current.ts'

export const show = workstationUseCase({
  summary: 'Say what this Countersign really runs on.',
  needs: 'read',
  input: z.object({}),
  async handler(_input, context) {
    const [endpoint, sandbox, { identity }] = await Promise.all([
      endpointOf(context),
      sandboxStatus(),
      context.gate('actor.me', {}),
    ])
    return {
      datastore: { kind: context.store.kind, location: context.store.location },
      queue: 'in-process' as const,
      identity,
      sandbox,
      model: endpoint && describeModel(endpoint),
    }
  },
})

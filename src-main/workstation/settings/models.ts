import { z } from 'zod'
import { findLocalServers, listModels, testConnection } from '../../fixers/agent/endpoint.ts'
import { usualLocalUrls } from '../../fixers/agent/presets.ts'
import { modelKey } from '../../secrets/keys.ts'
import { type WorkstationContext, workstationUseCase } from '../context.ts'
import { describeModel } from './current.ts'
import { httpUrl, modelSchema, secretKey } from './edit.ts'

const keyFor = async ({ keys }: WorkstationContext, baseUrl: string, typed: string | null | undefined) =>
  typed || keys.get(modelKey(baseUrl))

export const list = workstationUseCase({
  summary: 'Ask an endpoint which models it has.',
  attempt: 'list models',
  needs: 'administer',
  connected: { needs: 'run' },
  input: z.object({ baseUrl: httpUrl, apiKey: secretKey.nullish() }),
  handler: async ({ baseUrl, apiKey }, context) =>
    listModels({ baseUrl, apiKey: await keyFor(context, baseUrl, apiKey) }),
})

export const test = workstationUseCase({
  summary: 'Send a model one tiny request, with no code in it.',
  attempt: 'test a model',
  needs: 'administer',
  connected: { needs: 'run' },
  input: z.object({ model: modelSchema, apiKey: secretKey.nullish() }),
  async handler({ model, apiKey }, context) {
    const { name, host } = describeModel(model)
    await context.report({
      action: 'model.called',
      summary: `Tested the connection to ${name} at ${host}`,
      data: { model: name, host, files: [], inputTokens: 0, outputTokens: 0 },
    })
    return testConnection({ ...model, apiKey: await keyFor(context, model.baseUrl, apiKey) })
  },
})

export const findLocal = workstationUseCase({
  summary: "Look for model servers on this computer's usual ports.",
  attempt: 'look for local models',
  needs: 'administer',
  connected: { needs: 'run' },
  input: z.object({}),
  handler: () => findLocalServers(usualLocalUrls),
})

import { z } from 'zod'
import { findLocalServers, listModels, testConnection } from '../../fixers/agent/endpoint.ts'
import { usualLocalUrls } from '../../fixers/agent/presets.ts'
import { noteKeyOrigin } from '../../secrets/key-origins.ts'
import { workstationUseCase } from '../context.ts'
import { describeModel, keyFor } from './current.ts'
import { httpUrl, modelSchema, secretKey } from './edit.ts'

export const list = workstationUseCase({
  summary: 'Ask an endpoint which models it has.',
  attempt: 'list models',
  needs: 'administer',
  connected: { needs: 'run' },
  input: z.object({ baseUrl: httpUrl, apiKey: secretKey.nullish() }),
  handler: async ({ baseUrl, apiKey }, context) =>
    listModels({ baseUrl, ...(await keyFor(context, baseUrl, apiKey)) }),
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
    const key = await keyFor(context, model.baseUrl, apiKey)
    const connection = await testConnection({ ...model, ...key })
    await noteKeyOrigin(context.home, key.apiKey, model.baseUrl)
    return { ...connection, message: [connection.message, key.keyWithheld].filter(Boolean).join(' ') }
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

import { z } from 'zod'
import type { ModelSettings } from '../../core/model.ts'
import { Refusal } from '../../core/refusal.ts'
import { presets, providerOf } from '../../fixers/agent/presets.ts'
import { noteKeyOrigin } from '../../secrets/key-origins.ts'
import { modelKey, tavilyKey } from '../../secrets/keys.ts'
import { saveSettings } from '../../store/workstation/settings.ts'
import { type WorkstationContext, workstationUseCase } from '../context.ts'
import { describeModel, settingsOf } from './current.ts'

const webUrl = z.url({ protocol: /^https?$/, error: 'is not an http or https URL' })

/** A query may hold a key, which the settings must not. Azure's `api-version` is harmless. */
export const httpUrl = webUrl.refine((text) => {
  const url = URL.parse(text)
  return !url?.password && [...(url?.searchParams.keys() ?? [])].every((name) => name === 'api-version')
}, 'must not hold a password or a query')

/** Pasted keys often carry a space or a line end. */
export const secretKey = z.string().trim().max(4096)

export const modelSchema = z.object({
  provider: z.string().min(1),
  baseUrl: httpUrl,
  model: z.string().trim().min(1),
  escalationModel: z.string().trim().min(1).nullable().default(null),
  contextTokens: z.int().min(1024).nullable().default(null),
  price: z
    .object({ input: z.number().min(0), output: z.number().min(0) })
    .nullable()
    .default(null),
}) satisfies z.ZodType<ModelSettings>

const settingNames: Record<string, string> = {
  traceEndpoint: 'trace endpoint',
  apiKey: 'model key',
  tavilyKey: 'Tavily key',
}

async function describeSettings(context: WorkstationContext) {
  const settings = await settingsOf(context)
  const model = settings.model && (await context.keys.find(modelKey(settings.model.baseUrl)))
  return {
    ...settings,
    presets,
    keys: { model: model?.place ?? null, tavily: (await context.keys.find(tavilyKey))?.place ?? null },
    keychain: await context.keys.hasKeychain(),
  }
}

export const show = workstationUseCase({
  summary: "Show this computer's settings. Keys are never shown, only where they are kept.",
  attempt: 'show the settings',
  needs: 'read',
  input: z.object({}),
  handler: (_input, context) => describeSettings(context),
})

export const set = workstationUseCase({
  summary: "Edit this computer's settings. What is left out stays, and a null key is removed.",
  attempt: 'edit the settings',
  needs: 'administer',
  connected: { needs: 'run' },
  input: z.object({
    model: modelSchema.nullable().optional(),
    budget: z
      .object({
        turns: z.int().positive(),
        tokens: z.int().positive(),
        dollars: z.number().positive().nullable(),
        seconds: z.number().positive().max(86_400),
      })
      .optional(),
    engines: z
      .object({ lint: z.boolean(), repair: z.boolean(), regressions: z.boolean() })
      .partial()
      .optional(),
    traceEndpoint: httpUrl.nullable().optional(),
    apiKey: secretKey.nullable().optional(),
    tavilyKey: secretKey.nullable().optional(),
  }),
  async handler(input, context) {
    const { apiKey, tavilyKey: searchKey, engines, ...plain } = input
    const before = await settingsOf(context)
    const model = input.model ?? before.model
    if (apiKey && !model)
      throw new Refusal('invalid', 'A key belongs to an endpoint. Choose the model first.')
    const edited = Object.entries(input).flatMap(([name, value]) => (value === undefined ? [] : name))
    await context.report(
      {
        action: 'settings.edited',
        summary: `Edited settings: ${edited.map((name) => settingNames[name] ?? name).join(', ')}`,
        data: { edited, ...(input.model && describeModel(input.model)) },
      },
      (db) =>
        saveSettings(db, {
          ...plain,
          model: plain.model && { ...plain.model, provider: providerOf(plain.model) },
          engines: engines && { ...before.engines, ...engines },
        }),
    )
    if (apiKey !== undefined && model) await context.keys.set(modelKey(model.baseUrl), apiKey)
    if (model && (input.model || apiKey))
      await noteKeyOrigin(
        context.home,
        apiKey || (await context.keys.get(modelKey(model.baseUrl))),
        model.baseUrl,
      )
    if (searchKey !== undefined) await context.keys.set(tavilyKey, searchKey)
    return describeSettings(context)
  },
})

import { z } from 'zod'
import type { ServiceOptions } from '../../host/service.ts'
import { modelKey, tavilyKey, teamToken } from '../../secrets/keys.ts'
import { parseInput } from '../../use-case/use-case.ts'
import { httpUrl, secretKey } from '../../workstation/settings/edit.ts'
import type { Configuration } from './contract.ts'

export type Lent = Required<Pick<ServiceOptions, 'model' | 'keys'>>

const byUrl = z.record(httpUrl, secretKey).default({})

const configuration = z.object({
  model: z.object({ baseUrl: httpUrl, model: z.string().trim().min(1) }).nullish(),
  modelKeys: byUrl,
  tavilyKey: secretKey.nullish(),
  teamTokens: byUrl,
}) satisfies z.ZodType<unknown, Configuration>

/** Puts each key in the slot of the one place that it may be sent to. */
export function parseConfiguration(params: object, usualModel: Lent['model']): Lent {
  const given = parseInput(configuration, params)
  const keys = new Map([
    ...Object.entries(given.modelKeys).map(([origin, key]) => [modelKey(origin).name, key] as const),
    ...Object.entries(given.teamTokens).map(([url, token]) => [teamToken(url).name, token] as const),
    [tavilyKey.name, given.tavilyKey ?? ''],
  ])
  return { model: given.model ?? usualModel, keys }
}

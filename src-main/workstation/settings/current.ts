import type { Door } from '../../core/actor.ts'
import type { Budget, ModelSettings } from '../../core/model.ts'
import { Refusal } from '../../core/refusal.ts'
import type { Endpoint } from '../../fixers/agent/api.ts'
import { defaultBudget } from '../../fixers/agent/budget.ts'
import { providerOf } from '../../fixers/agent/presets.ts'
import { modelKey } from '../../secrets/keys.ts'
import { storedSettings } from '../../store/workstation/settings.ts'
import type { WorkstationContext } from '../context.ts'

export interface Settings {
  model: ModelSettings | null
  budget: Budget
  /** The fixers that need no model. */
  engines: { lint: boolean; repair: boolean; regressions: boolean }
  /** Where traces are sent over OTLP. Without one, none leave the app. */
  traceEndpoint: string | null
}

export async function settingsOf({ store }: Pick<WorkstationContext, 'store'>): Promise<Settings> {
  const defaults = {
    model: null,
    budget: defaultBudget,
    engines: { lint: true, repair: true, regressions: true },
    traceEndpoint: null,
  }
  const settings = { ...defaults, ...(await storedSettings(store.db)) }
  return { ...settings, engines: { ...defaults.engines, ...settings.engines } }
}

export const howToSetModel = (door: Door): string =>
  door === 'desktop'
    ? 'Set one in Settings.'
    : door === 'editor'
      ? 'Choose an endpoint and a model in the editor, or set one in the app.'
      : 'Set one in Settings, or pass --base-url and --model on the command line.'

export async function keyFor({ keys }: WorkstationContext, baseUrl: string, typed?: string | null) {
  const slot = modelKey(baseUrl)
  const apiKey = typed || (await keys.get(slot))
  const owner = apiKey ? null : await keys.otherOwner(slot)
  if (!owner) return { apiKey }
  const keyWithheld = `COUNTERSIGN_API_KEY belongs to ${owner}, so it was not sent to ${slot.origin}. Give that endpoint its own key or, to send this one there too, set COUNTERSIGN_API_KEY_FOR=${slot.origin}`
  return { apiKey, keyWithheld }
}

/** The model that runs use: the one in the settings, unless the command line names another. */
export async function endpointOf(context: WorkstationContext): Promise<Endpoint | null> {
  const stored = (await settingsOf(context)).model
  const { baseUrl = stored?.baseUrl, model = stored?.model } = context.modelOverride
  if (!baseUrl && !model) return null
  if (!baseUrl || !model) throw new Refusal('invalid', 'A model needs both --base-url and --model.')
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '')) {
    throw new Refusal('invalid', `"${baseUrl}" is not a base URL. One looks like http://localhost:11434/v1.`)
  }
  const other = {
    provider: stored?.baseUrl === baseUrl ? stored.provider : 'custom',
    baseUrl,
    model,
    escalationModel: null,
    contextTokens: null,
    price: null,
  }
  const settings = stored?.baseUrl === baseUrl && stored.model === model ? stored : other
  return { ...settings, provider: providerOf(settings), ...(await keyFor(context, baseUrl)) }
}

export async function requiredEndpoint(context: WorkstationContext): Promise<Endpoint> {
  const endpoint = await endpointOf(context)
  if (!endpoint)
    throw new Refusal('invalid', `This needs a model, and none is set. ${howToSetModel(context.door)}`)
  return endpoint
}

export const describeModel = ({ model, baseUrl }: ModelSettings) => ({
  name: model,
  host: new URL(baseUrl).host,
})

import type { ModelSettings } from '../../src-main/core/model.ts'
import { useDraft } from '../shell/drafts.ts'
import { notSaved } from './settings-form.tsx'

/** The model's settings as they stand in the form. */
export const draftOf = (model: ModelSettings | null) => ({
  provider: model?.provider ?? 'custom',
  baseUrl: model?.baseUrl ?? '',
  model: model?.model ?? '',
  escalationModel: model?.escalationModel ?? '',
  contextTokens: String(model?.contextTokens ?? ''),
  inputPrice: String(model?.price?.input ?? ''),
  outputPrice: String(model?.price?.output ?? ''),
  apiKey: '',
})

export type Draft = ReturnType<typeof draftOf>

export function useEndpointDraft(stored: ModelSettings | null) {
  const loss = notSaved('Endpoint')
  const fields = useDraft<Draft>('endpoint', loss)
  const key = useDraft<string>('endpoint key', loss, { secret: true })
  const saved = draftOf(stored)
  function edit({ apiKey, ...part }: Partial<Draft>) {
    if (apiKey !== undefined) key.set(apiKey || undefined)
    const next = { ...(fields.read() ?? saved), ...part }
    fields.set(JSON.stringify(next) === JSON.stringify(saved) ? undefined : next)
  }
  return { draft: { ...(fields.value ?? saved), apiKey: key.value ?? '' }, edit, kept: [fields, key] }
}

export const modelOf = (draft: Draft): ModelSettings => ({
  provider: draft.provider,
  baseUrl: draft.baseUrl.trim(),
  model: draft.model,
  escalationModel: draft.escalationModel.trim() || null,
  contextTokens: Number(draft.contextTokens) || null,
  price:
    draft.inputPrice || draft.outputPrice
      ? { input: Number(draft.inputPrice), output: Number(draft.outputPrice) }
      : null,
})

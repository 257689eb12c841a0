import type { ModelSettings } from '../../src-main/core/model.ts'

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

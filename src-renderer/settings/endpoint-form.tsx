import { useId, useState } from 'react'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call, problemOf } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { SelectField, TextField } from '../components/fields.tsx'
import { count } from '../components/format.ts'
import type { Tone } from '../components/labels.ts'
import { Callout } from '../components/states.tsx'
import { useSettingsRefusal } from '../shell/session.ts'
import { type Draft, draftOf, modelOf, useEndpointDraft } from './endpoint-draft.ts'
import { KeyField } from './key-field.tsx'
import { LocalServers } from './local-servers.tsx'
import { SettingsForm } from './settings-form.tsx'

function Destination({ url, note }: { url: URL; note: string | undefined }) {
  const local = ['localhost', '127.0.0.1', '[::1]'].includes(url.hostname)
  const general = local ? 'That is this computer.' : 'Free and trial endpoints may log it.'
  return (
    <Callout tone={local ? 'neutral' : 'warn'}>
      <strong>{url.host}</strong> will receive the code that the model reads, with secrets masked.{' '}
      {note ?? general}
      {!local && url.protocol === 'http:' && ' The connection is not encrypted.'}
    </Callout>
  )
}

type Bound = (name: keyof Draft) => {
  value: string
  onChange: (event: { target: { value: string } }) => void
}

const priceField = { type: 'number', min: 0, step: 'any', placeholder: 'Ask the endpoint' }

const MoreFields = ({ modelList, bound }: { modelList: string; bound: Bound }) => (
  <details>
    <summary>Escalation, context and price</summary>
    <div className="stack more-fields">
      <TextField
        label="Stronger model"
        mono
        list={modelList}
        hint="At the same endpoint. It takes over when the first one keeps failing or is stuck."
        {...bound('escalationModel')}
      />
      <div className="fields">
        <TextField
          label="Context, in tokens"
          type="number"
          min={1024}
          placeholder="Ask the endpoint"
          {...bound('contextTokens')}
        />
        <TextField label="$ per million in" {...priceField} {...bound('inputPrice')} />
        <TextField label="$ per million out" {...priceField} {...bound('outputPrice')} />
      </div>
    </div>
  </details>
)

export function EndpointForm({ settings }: { settings: RequestOutput<'settings.show'> }) {
  const modelList = useId()
  const refusal = useSettingsRefusal()
  const { draft, edit: keep, kept } = useEndpointDraft(settings.model)
  const [listed, setListed] = useState<string[] | null>(null)
  const [outcome, setOutcome] = useState<{ tone: Tone; text: string } | null>(null)
  const url = URL.parse(draft.baseUrl.trim())
  const preset = settings.presets.find(({ baseUrl }) => baseUrl === draft.baseUrl)
  const offered = listed ?? preset?.models ?? []
  const apiKey = draft.apiKey || undefined
  const noUrl = url?.host ? null : 'Choose a provider or type a base URL first.'

  function edit(part: Partial<Draft>) {
    keep(part)
    setOutcome(null)
  }
  const bound: Bound = (name) => ({
    value: draft[name],
    onChange: ({ target }) => edit({ [name]: target.value }),
  })
  function switchTo(provider: string, baseUrl = '', models: string[] = []) {
    edit({ ...draftOf(null), provider, baseUrl, model: models[0] ?? '' })
    setListed(models)
  }
  const report = (asking: Promise<string>) =>
    asking.then(
      (text) => setOutcome({ tone: 'good', text }),
      (error: unknown) => setOutcome({ tone: 'bad', text: problemOf(error).message }),
    )
  async function listModels() {
    const models = await call('model.list', { baseUrl: draft.baseUrl.trim(), apiKey })
    setListed(models)
    if (!draft.model) edit({ model: models[0] ?? '' })
    return `The endpoint lists ${count(models.length, 'model')}.`
  }
  async function test() {
    return (await call('model.test', { model: modelOf(draft), apiKey })).message
  }
  async function stopUsing() {
    await call('settings.set', { model: null }).finally(refresh)
    for (const part of kept) part.set(undefined)
    setOutcome(null)
  }

  const actions = (
    <>
      <Button
        refusal={refusal ?? noUrl ?? (draft.model ? null : 'Name a model first.')}
        onClick={() => report(test())}
      >
        Test connection
      </Button>
      {settings.model && (
        <Button variant="quiet" refusal={refusal} onClick={stopUsing}>
          Use no model
        </Button>
      )}
    </>
  )
  return (
    <SettingsForm
      title="Endpoint"
      refusal={refusal}
      actions={actions}
      drafts={kept}
      onSave={() => call('settings.set', { model: modelOf(draft), apiKey }).then(() => setOutcome(null))}
    >
      <LocalServers onUse={({ provider, baseUrl, models }) => switchTo(provider, baseUrl, models)}>
        <SelectField
          label="Provider"
          value={draft.provider}
          onChange={({ target }) => {
            const chosen = settings.presets.find(({ id }) => id === target.value)
            switchTo(target.value, chosen?.baseUrl, chosen?.models)
          }}
        >
          <option value="custom">Any base URL</option>
          {settings.presets.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </SelectField>
      </LocalServers>
      <TextField
        label="Base URL"
        type="url"
        required
        mono
        placeholder="https://models.example.com/v1"
        {...bound('baseUrl')}
      />
      {url?.host && <Destination url={url} note={preset?.note} />}
      <KeyField
        label="API key"
        variable="COUNTERSIGN_API_KEY"
        place={
          settings.model && URL.parse(settings.model.baseUrl)?.origin === url?.origin
            ? settings.keys.model
            : null
        }
        keychain={settings.keychain}
        value={draft.apiKey}
        onChange={(key) => edit({ apiKey: key })}
        onRemove={() => call('settings.set', { apiKey: null }).finally(refresh)}
      />
      <div className="with-button">
        <TextField label="Model" required mono list={modelList} {...bound('model')} />
        <Button refusal={noUrl} onClick={() => report(listModels())}>
          List models
        </Button>
      </div>
      {offered.length > 1 && (
        <select className="input mono" aria-label="Models on offer" {...bound('model')}>
          {!offered.includes(draft.model) && (
            <option value={draft.model}>Choose from {count(offered.length, 'model')}…</option>
          )}
          {offered.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <datalist id={modelList}>
        {offered.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      <MoreFields modelList={modelList} bound={bound} />
      {outcome && <Callout tone={outcome.tone}>{outcome.text}</Callout>}
    </SettingsForm>
  )
}

import type { Budget } from '../../src-main/core/model.ts'
import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { refresh, useQuery } from '../bridge/use-query.ts'
import { TextField, textIn } from '../components/fields.tsx'
import { Loaded } from '../components/states.tsx'
import { useDraft } from '../shell/drafts.ts'
import { useSettingsRefusal } from '../shell/session.ts'
import { EndpointForm } from './endpoint-form.tsx'
import { KeyField } from './key-field.tsx'
import { notSaved, optionalNumber, SettingsForm } from './settings-form.tsx'

function BudgetForm({ budget }: { budget: Budget }) {
  function save(values: FormData) {
    const amount = (name: string) => Number(textIn(values, name))
    const dollars = optionalNumber(values, 'dollars')
    return call('settings.set', {
      budget: { turns: amount('turns'), tokens: amount('tokens'), seconds: amount('minutes') * 60, dollars },
    })
  }
  return (
    <SettingsForm
      title="Budget of a run"
      description="A run that reaches one of these stops, and keeps what it has proved."
      refusal={useSettingsRefusal()}
      onSave={save}
    >
      <div className="fields">
        <TextField label="Turns" name="turns" type="number" min={1} required defaultValue={budget.turns} />
        <TextField label="Tokens" name="tokens" type="number" min={1} required defaultValue={budget.tokens} />
        <TextField
          label="Minutes"
          name="minutes"
          type="number"
          min={0.1}
          max={1440}
          step="any"
          required
          defaultValue={budget.seconds / 60}
        />
        <TextField
          label="US dollars"
          name="dollars"
          type="number"
          min={0.01}
          step="any"
          placeholder="No limit"
          defaultValue={budget.dollars ?? ''}
        />
      </div>
    </SettingsForm>
  )
}

function SearchForm({ settings }: { settings: RequestOutput<'settings.show'> }) {
  const key = useDraft<string>('search key', notSaved('Web search'), { secret: true })
  return (
    <SettingsForm
      title="Web search"
      description="With a Tavily key, the agent may search the web. Its queries go to Tavily."
      refusal={useSettingsRefusal()}
      drafts={[key]}
      onSave={() => call('settings.set', { tavilyKey: key.value })}
    >
      <KeyField
        label="Tavily key"
        variable="TAVILY_API_KEY"
        place={settings.keys.tavily}
        keychain={settings.keychain}
        value={key.value ?? ''}
        onChange={(typed) => key.set(typed || undefined)}
        onRemove={() => call('settings.set', { tavilyKey: null }).finally(refresh)}
      />
    </SettingsForm>
  )
}

export function ModelSection() {
  return (
    <Loaded query={useQuery('settings.show', {})}>
      {(settings) => (
        <>
          <EndpointForm settings={settings} />
          <BudgetForm budget={settings.budget} />
          <SearchForm settings={settings} />
        </>
      )}
    </Loaded>
  )
}

import type { RequestOutput } from '../../src-preload/contract.ts'
import { call } from '../bridge/call.ts'
import { attempt } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Fact, Facts } from '../components/facts.tsx'
import { Checkbox, Segmented, TextField } from '../components/fields.tsx'
import { Card } from '../components/page.tsx'
import { Loaded } from '../components/states.tsx'
import { useSettingsRefusal } from '../shell/session.ts'
import { setTheme } from '../shell/theme.ts'
import { optionalText, SettingsForm } from './settings-form.tsx'

const themes = [
  { value: 'system', label: 'System' },
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
] as const

function Forms({ settings: { engines, traceEndpoint } }: { settings: RequestOutput<'settings.show'> }) {
  const refusal = useSettingsRefusal()
  return (
    <>
      <SettingsForm
        title="Built-in fixers"
        description="They need no model and run before it, so tokens go only to what is left."
        refusal={refusal}
        onSave={(values) =>
          call('settings.set', {
            engines: {
              repair: values.has('repair'),
              regressions: values.has('regressions'),
              lint: values.has('lint'),
            },
          })
        }
      >
        <Checkbox
          label="Test-guided repair"
          name="repair"
          hint="Searches for small edits that make failing JavaScript and TypeScript tests pass."
          defaultChecked={engines.repair}
        />
        <Checkbox
          label="Search for regressions"
          name="regressions"
          hint="Names the edit with which a test began to fail, in any language. While repair is on, it also proposes to take that back."
          defaultChecked={engines.regressions}
        />
        <Checkbox
          label="Lint fixes"
          name="lint"
          hint="Turns the analysers’ safe automatic fixes into changes."
          defaultChecked={engines.lint}
        />
      </SettingsForm>
      <SettingsForm
        title="Traces"
        description="OpenTelemetry spans for runs, model calls, tools and checks. They hold no code and no prompts."
        refusal={refusal}
        onSave={(values) => call('settings.set', { traceEndpoint: optionalText(values, 'endpoint') })}
      >
        <TextField
          label="OTLP endpoint"
          name="endpoint"
          type="url"
          mono
          hint="Leave it empty, and none is sent."
          defaultValue={traceEndpoint ?? ''}
        />
      </SettingsForm>
    </>
  )
}

export function GeneralSection() {
  const desktop = useQuery('desktop.show', {}).data
  const settings = useQuery('settings.show', {})
  const runtime = useQuery('runtime.show', {}, { on: 'never' })
  const theme = (
    <Segmented
      label="Theme"
      options={themes}
      value={desktop?.theme ?? 'system'}
      onChange={(next) => void attempt(() => setTheme(next))}
    />
  )
  return (
    <>
      <Card title="Appearance">{theme}</Card>
      <Loaded query={settings}>{(loaded) => <Forms settings={loaded} />}</Loaded>
      <Card title="About">
        <Loaded query={runtime}>
          {({ datastore, sandbox }) => (
            <Facts>
              <Fact label="Version">{desktop?.version}</Fact>
              <Fact label="Store">
                <code>{datastore.location}</code>
              </Fact>
              <Fact label="Sandbox">
                {sandbox.kind === 'none' ? `None. ${sandbox.problem ?? ''}` : sandbox.kind}
              </Fact>
            </Facts>
          )}
        </Loaded>
      </Card>
    </>
  )
}

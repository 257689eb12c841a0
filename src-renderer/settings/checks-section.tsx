import { FolderOpen } from 'lucide-react'
import type { CheckKind, CheckSettings } from '../../src-main/core/check.ts'
import type { Project } from '../../src-main/core/project.ts'
import { call } from '../bridge/call.ts'
import { refresh, useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Checkbox, SelectField, TextField, textIn } from '../components/fields.tsx'
import { Empty, Loaded } from '../components/states.tsx'
import { chooseProject } from '../shell/projects.ts'
import { SandboxWarning } from '../shell/sandbox-warning.tsx'
import { useProject, useRefusal } from '../shell/session.ts'
import { optionalNumber, optionalText, SettingsForm } from './settings-form.tsx'

const checkNames: Record<CheckKind, string> = {
  test: 'Test',
  lint: 'Lint',
  typecheck: 'Type check',
  build: 'Build',
}
const kinds = Object.keys(checkNames) as CheckKind[]

const limitFields = [
  { name: 'memoryLimitMb', label: 'Memory limit, in MB', placeholder: '¾ of this computer’s' },
  { name: 'processLimit', label: 'Process limit', placeholder: '2,048' },
  { name: 'diskLimitMb', label: 'Disk limit, in MB', placeholder: '51,200' },
] as const

function settingsIn(values: FormData): CheckSettings {
  const list = (name: string) =>
    textIn(values, name)
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean)
  const serial = optionalText(values, 'serial')
  return {
    commands: Object.fromEntries(
      kinds.flatMap((kind) => (optionalText(values, kind) ? [[kind, textIn(values, kind)]] : [])),
    ),
    junitFile: optionalText(values, 'junitFile'),
    envFiles: list('envFiles'),
    envVariables: list('envVariables'),
    ports: list('ports').map(Number),
    allowNetwork: values.has('allowNetwork'),
    setUp: optionalText(values, 'setUp'),
    tearDown: optionalText(values, 'tearDown'),
    serial: serial === null ? null : serial === 'true',
    timeLimitSeconds: optionalNumber(values, 'timeLimitSeconds'),
    readablePaths: list('readablePaths'),
    memoryLimitMb: optionalNumber(values, 'memoryLimitMb'),
    processLimit: optionalNumber(values, 'processLimit'),
    diskLimitMb: optionalNumber(values, 'diskLimitMb'),
    mutantSeconds: optionalNumber(values, 'mutantSeconds'),
  }
}

const Fields = ({ settings }: { settings: CheckSettings }) => (
  <>
    {[kinds.slice(0, 2), kinds.slice(2)].map((pair) => (
      <div key={pair[0]} className="fields">
        {pair.map((kind) => (
          <TextField
            key={kind}
            label={checkNames[kind]}
            name={kind}
            mono
            defaultValue={settings.commands[kind]}
          />
        ))}
      </div>
    ))}
    <TextField
      label="JUnit XML file"
      name="junitFile"
      mono
      hint="For a test runner that Countersign can’t read by itself: where it writes its results."
      defaultValue={settings.junitFile ?? ''}
    />
    <h3 className="eyebrow more-fields">What the checks need</h3>
    <div className="fields">
      <TextField
        label="Env files"
        name="envFiles"
        mono
        hint="Such as .env.test, with commas between"
        defaultValue={settings.envFiles.join(', ')}
      />
      <TextField
        label="Variables to pass on"
        name="envVariables"
        mono
        hint="Names, with commas between"
        defaultValue={settings.envVariables.join(', ')}
      />
    </div>
    <div className="fields">
      <TextField label="Set-up command" name="setUp" mono defaultValue={settings.setUp ?? ''} />
      <TextField label="Tear-down command" name="tearDown" mono defaultValue={settings.tearDown ?? ''} />
    </div>
    <div className="fields">
      <TextField
        label="Local ports"
        name="ports"
        mono
        pattern="[\d,\s]*"
        title="Port numbers, with commas between"
        hint="Such as a database’s"
        defaultValue={settings.ports.join(', ')}
      />
      <SelectField label="One check at a time" name="serial" defaultValue={String(settings.serial ?? '')}>
        <option value="">Once a port is opened</option>
        <option value="true">Always</option>
        <option value="false">Never</option>
      </SelectField>
      <TextField
        label="Time limit, in seconds"
        name="timeLimitSeconds"
        type="number"
        min={1}
        placeholder="Follow the baseline"
        defaultValue={settings.timeLimitSeconds ?? ''}
      />
      <TextField
        label="Seconds for mutants"
        name="mutantSeconds"
        type="number"
        min={0}
        placeholder="One more suite, or 10"
        defaultValue={settings.mutantSeconds ?? ''}
      />
    </div>
    <div className="fields">
      {limitFields.map(({ name, ...field }) => (
        <TextField
          key={name}
          name={name}
          type="number"
          min={1}
          defaultValue={settings[name] ?? ''}
          {...field}
        />
      ))}
    </div>
    <TextField
      label="Readable paths"
      name="readablePaths"
      mono
      hint="Of your home, checks see only this project and your toolchains. Add others, such as ~/datasets, with commas between."
      defaultValue={settings.readablePaths.join(', ')}
    />
    <Checkbox
      label="Let checks reach the network"
      name="allowNetwork"
      hint="They run code that a model wrote, so leave this off unless the tests need it."
      defaultChecked={settings.allowNetwork}
    />
  </>
)

function Checks({ project: { path, name } }: { project: Project }) {
  const checks = useQuery('project.checks', { path })
  const refusal = useRefusal('run')
  const reset = () => call('project.setChecks', { path, settings: null }).finally(refresh)
  return (
    <Loaded query={checks}>
      {({ settings, edited }) => (
        <SettingsForm
          title={`Checks of ${name}`}
          subject={path}
          description={edited ? 'Edited here.' : 'Detected from the project’s files.'}
          refusal={refusal}
          actions={
            edited && (
              <Button refusal={refusal} onClick={reset}>
                Go back to the detected ones
              </Button>
            )
          }
          onSave={(values) => call('project.setChecks', { path, settings: settingsIn(values) })}
        >
          <SandboxWarning />
          <Fields settings={settings} />
        </SettingsForm>
      )}
    </Loaded>
  )
}

export function ChecksSection() {
  const project = useProject()
  if (project) return <Checks project={project} />
  return (
    <Empty
      icon={FolderOpen}
      title="No project is open"
      action={
        <Button variant="primary" onClick={chooseProject}>
          Open folder…
        </Button>
      }
    >
      Checks belong to a project.
    </Empty>
  )
}

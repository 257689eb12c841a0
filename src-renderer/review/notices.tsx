import { useState } from 'react'
import type { Project } from '../../src-main/core/project.ts'
import type { Notice } from '../../src-main/core/run.ts'
import { attempt, useAction } from '../bridge/use-action.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import type { Tone } from '../components/labels.ts'
import { Callout } from '../components/states.tsx'
import { toast } from '../components/toasts.tsx'
import { openDock } from '../dock/store.ts'
import { showSettings } from '../shell/navigation.ts'
import { chooseProject, setTrust } from '../shell/projects.ts'
import { useRefusal } from '../shell/session.ts'
import { slowCall } from '../shell/slow-calls.ts'

async function install(path: string, agreed: string) {
  openDock('terminal')
  const { command, exitCode } = await slowCall('project.install', { path, agreed })
  if (exitCode === 0) toast('The dependencies are installed. Review again to run the tests.')
  else toast(`${command} failed. Its output is in the terminal.`, 'bad')
}

function InstallButton({ path }: { path: string }) {
  const command = useQuery('project.checks', { path }, { on: 'refresh' }).data?.installCommand
  const refusal = useRefusal('run')
  const [shown, setShown] = useState<string | null>(null)
  const installing = useAction((agreed: string) => attempt(() => install(path, agreed)))
  if (!command) return null
  return (
    <>
      <Button size="small" refusal={refusal} busy={installing.busy} onClick={() => setShown(command)}>
        Install dependencies…
      </Button>
      {shown && (
        <FormDialog
          title="Install the dependencies?"
          description="This runs in your own folder, outside the sandbox, and may run the packages’ install scripts."
          submit="Install"
          onSubmit={() => installing.run(shown)}
          onClose={() => setShown(null)}
        >
          <pre className="output">{shown}</pre>
        </FormDialog>
      )}
    </>
  )
}

function NextStep({ project, code }: { project: Project; code: Notice['code'] }) {
  const refusal = useRefusal('run')
  switch (code) {
    case 'no_model':
    case 'model_failed':
    case 'key_withheld':
      return (
        <Button size="small" onClick={() => showSettings('model')}>
          {code === 'no_model' ? 'Set a model' : 'Model settings'}
        </Button>
      )
    case 'no_tests':
    case 'environment_not_ready':
    case 'baseline_broken':
    case 'baseline_timed_out':
      return (
        <Button size="small" onClick={() => showSettings('checks')}>
          Edit the checks
        </Button>
      )
    case 'untrusted':
      return (
        !project.trusted && (
          <Button size="small" refusal={refusal} onClick={() => setTrust(project.path, true)}>
            Trust it
          </Button>
        )
      )
    case 'missing_dependencies':
      return <InstallButton path={project.path} />
    case 'empty_folder':
    case 'large_folder':
      return (
        <Button size="small" onClick={chooseProject}>
          Open another folder…
        </Button>
      )
    default:
      return null
  }
}

const tones: Partial<Record<Notice['code'], Tone>> = {
  no_model: 'neutral',
  repair_found_nothing: 'neutral',
  model_failed: 'bad',
}

export const NoticeCallout = ({ project, notice }: { project: Project; notice: Notice }) => (
  <Callout tone={tones[notice.code] ?? 'warn'} action={<NextStep project={project} code={notice.code} />}>
    {notice.message}
  </Callout>
)

import { call } from '../bridge/call.ts'
import { useQuery } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { Callout } from '../components/states.tsx'
import { useProject, useRefusal } from './session.ts'

export function SandboxWarning() {
  const path = useProject()?.path
  const problem = useQuery('runtime.show', {}, { on: 'never' }).data?.sandbox.problem
  const sandbox = useQuery('project.sandbox', problem && path ? { path } : null).data
  const refusal = useRefusal('run')
  if (!problem) return null
  if (!path || !sandbox?.missing) return <Callout tone="warn">{problem}</Callout>
  const { agreed } = sandbox
  const action = (
    <Button refusal={refusal} onClick={() => call('project.allowUnsandboxed', { path, agreed: !agreed })}>
      {agreed ? 'Stop allowing' : 'Allow without a sandbox'}
    </Button>
  )
  return (
    <Callout tone="warn" action={action}>
      {problem}{' '}
      {agreed
        ? 'You have allowed code from patches, models and agents to run that way in this project.'
        : 'Code from a patch, a model or an agent is not run until you allow it.'}
    </Callout>
  )
}

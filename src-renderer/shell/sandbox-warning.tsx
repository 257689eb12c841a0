import { useQuery } from '../bridge/use-query.ts'
import { Callout } from '../components/states.tsx'

export function SandboxWarning() {
  const sandbox = useQuery('runtime.show', {}, { live: false }).data?.sandbox
  if (sandbox?.kind !== 'none') return null
  return (
    <Callout tone="warn">
      <strong>Checks will run without a sandbox.</strong> {sandbox.problem}
    </Callout>
  )
}

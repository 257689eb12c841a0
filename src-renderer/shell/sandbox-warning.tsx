import { useQuery } from '../bridge/use-query.ts'
import { Callout } from '../components/states.tsx'

export function SandboxWarning() {
  const problem = useQuery('runtime.show', {}, { on: 'never' }).data?.sandbox.problem
  return problem ? <Callout tone="warn">{problem}</Callout> : null
}

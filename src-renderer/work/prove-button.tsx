import { FlaskConical } from 'lucide-react'
import { Button } from '../components/button.tsx'
import { runCommand } from '../shell/commands.ts'
import { useProject, useRefusal } from '../shell/session.ts'
import { describeWork, hasWork, useWork } from './choices.ts'

/** Shown only in a project that has work to prove. */
export function ProveMyChanges() {
  const { data } = useWork(useProject())
  const refusal = useRefusal('run')
  if (refusal || !hasWork(data)) return null
  return (
    <>
      <span className="muted">{describeWork(data)}</span>
      <Button
        variant="primary"
        icon={FlaskConical}
        command="proveWork"
        onClick={() => runCommand('proveWork')}
      >
        Prove my changes
      </Button>
    </>
  )
}

import { bridge } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { Keys } from '../components/keys.tsx'
import { hasWork, useWork } from '../work/choices.ts'
import { runCommand } from './commands.ts'
import { useProject, useRefusal } from './session.ts'

/** The next step from an empty list: a proof of the folder's work, a review, or first a folder. */
export function StartButton() {
  const project = useProject()
  const mayProve = useRefusal('run') === null
  const work = useWork(project).data
  const command = !project ? 'openFolder' : mayProve && hasWork(work) ? 'proveWork' : 'newReview'
  return (
    <Button variant="primary" onClick={() => runCommand(command)}>
      {bridge.commands[command].label} <Keys command={command} />
    </Button>
  )
}

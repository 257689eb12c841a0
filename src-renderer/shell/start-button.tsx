import { bridge } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { Keys } from '../components/keys.tsx'
import { runCommand } from './commands.ts'
import { useProject } from './session.ts'

/** The next step from an empty list: a review, or first a folder. */
export function StartButton() {
  const command = useProject() ? 'newReview' : 'openFolder'
  return (
    <Button variant="primary" onClick={() => runCommand(command)}>
      {bridge.commands[command].label} <Keys command={command} />
    </Button>
  )
}

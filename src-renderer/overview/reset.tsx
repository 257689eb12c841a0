import { useState } from 'react'
import { call } from '../bridge/call.ts'
import { withoutRefreshes } from '../bridge/use-query.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { toast } from '../components/toasts.tsx'
import { switchActor } from '../shell/identity.ts'
import { closeProject } from '../shell/projects.ts'
import { useRefusal, useServer, useSession } from '../shell/session.ts'

async function reset() {
  const before = useSession.getState().me?.actor
  const { archive } = await call('store.reset', {})
  toast(`The store is new. The old one is archived in ${archive}`)
  // The new store knows only the demo actors.
  if (!before?.demo) await switchActor('admin')
  closeProject()
}

export function Reset() {
  const [asking, setAsking] = useState(false)
  const refusal = useRefusal('administer')
  if (useServer()) return null
  return (
    <>
      <Button size="small" refusal={refusal} onClick={() => setAsking(true)}>
        Reset…
      </Button>
      {asking && (
        <FormDialog
          title="Archive the store and start again?"
          description={
            'The audit log, changes, policies, people, tokens and settings move to an archive, and nothing is destroyed. The new store has the demo actors, and its first event names the archive.\n\nYour project folders stay as they are, but what was applied can no longer be undone from here.'
          }
          submit="Archive and reset"
          danger
          onSubmit={() => withoutRefreshes(reset)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  )
}

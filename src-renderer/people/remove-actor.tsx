import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import type { Actor } from '../../src-main/core/actor.ts'
import { call } from '../bridge/call.ts'
import { Button } from '../components/button.tsx'
import { FormDialog } from '../components/dialog.tsx'
import { useSession } from '../shell/session.ts'

export function RemoveActor({ actor, refusal }: { actor: Actor; refusal: string | null }) {
  const [asking, setAsking] = useState(false)
  const isMe = useSession((session) => session.me?.actor.id === actor.id)
  const effect =
    actor.role === 'agent'
      ? 'Its tokens stop working. Its changes and its events stay.'
      : 'Their agents and tokens go too, and their approvals of open changes stop counting. Their events stay in the log.'
  return (
    <>
      <Button
        variant="quiet"
        size="small"
        icon={Trash2}
        label={`Remove ${actor.name}`}
        refusal={refusal}
        onClick={() => setAsking(true)}
      />
      {asking && (
        <FormDialog
          title={`Remove ${actor.name}?`}
          description={isMe ? `${effect} This is you, so you will be signed out.` : effect}
          submit="Remove"
          danger
          onSubmit={() => call('actor.remove', { id: actor.id })}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  )
}

import { useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { TextField } from '../components/fields.tsx'
import { Callout } from '../components/states.tsx'
import { useDraft } from '../shell/drafts.ts'
import { connect } from '../shell/identity.ts'
import { useSession } from '../shell/session.ts'

export function ConnectForm({ submit }: { submit: string }) {
  const connection = useSession((session) => session.connection)
  const loss = 'You have not connected to the server that you typed in.'
  const url = useDraft<string>('team url', loss)
  const token = useDraft<string>('team token', loss, { secret: true })
  const known = connection?.server?.url ?? ''
  const action = useAction(async () => {
    await connect(url.value ?? known, token.value ?? '')
    url.saved()
    token.saved()
  })
  const kept = connection?.keychain
    ? 'It will be stored in the system keychain.'
    : 'This system has no keychain, so it will be held in memory until you quit. To keep it, set COUNTERSIGN_TOKEN.'
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        action.run()
      }}
    >
      <TextField
        label="Server URL"
        mono
        required
        placeholder="https://countersign.example.com"
        value={url.value ?? known}
        onChange={({ target }) => url.set(target.value === known ? undefined : target.value)}
      />
      <TextField
        label="Token"
        type="password"
        autoComplete="off"
        mono
        required
        value={token.value ?? ''}
        onChange={({ target }) => token.set(target.value || undefined)}
        hint={`An Admin of the team makes it. ${kept}`}
      />
      {action.error && <Callout tone="bad">{action.error}</Callout>}
      <div className="row">
        <Button type="submit" variant="primary" busy={action.busy}>
          {submit}
        </Button>
      </div>
    </form>
  )
}

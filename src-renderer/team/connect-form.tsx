import { useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { Callout } from '../components/states.tsx'
import { connect } from '../shell/identity.ts'
import { useSession } from '../shell/session.ts'

export function ConnectForm({ submit }: { submit: string }) {
  const connection = useSession((session) => session.connection)
  const action = useAction(async (form: HTMLFormElement) => {
    const values = new FormData(form)
    await connect(textIn(values, 'url'), textIn(values, 'token'))
    form.reset()
  })
  const kept = connection?.keychain
    ? 'It will be stored in the system keychain.'
    : 'This system has no keychain, so it will be held in memory until you quit. To keep it, set COUNTERSIGN_TOKEN.'
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        action.run(event.currentTarget)
      }}
    >
      <TextField
        label="Server URL"
        name="url"
        mono
        required
        placeholder="https://countersign.example.com"
        defaultValue={connection?.server?.url ?? ''}
      />
      <TextField
        label="Token"
        name="token"
        type="password"
        autoComplete="off"
        mono
        required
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

import { useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { Callout } from '../components/states.tsx'
import { takeFocus } from '../components/take-focus.ts'
import { switchActor } from './identity.ts'
import { Logo } from './logo.tsx'
import { useSession } from './session.ts'

export function SignIn() {
  const lockedBy = useSession(({ locked, me }) => (locked ? me?.actor : undefined))
  const why = useSession(({ problem }) => problem?.message)
  const signIn = useAction((values: FormData) =>
    switchActor(lockedBy?.id ?? textIn(values, 'actor').trim(), textIn(values, 'passphrase')),
  )
  return (
    <main className="sign-in">
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          signIn.run(new FormData(event.currentTarget))
        }}
      >
        <Logo size={44} />
        {lockedBy ? (
          <>
            <h1>Countersign is locked</h1>
            <p className="muted">{lockedBy.name} locked this window, and everything is as they left it.</p>
          </>
        ) : (
          <>
            <h1>Sign in to Countersign</h1>
            <p className="muted">{why} What you do is recorded under your own name.</p>
            <TextField ref={takeFocus} label="Actor id" name="actor" required />
          </>
        )}
        <TextField
          ref={lockedBy && takeFocus}
          label="Passphrase"
          name="passphrase"
          type="password"
          required
        />
        {signIn.error && <Callout tone="bad">{signIn.error}</Callout>}
        <Button type="submit" variant="primary" size="large" busy={signIn.busy}>
          {lockedBy ? 'Unlock' : 'Sign in'}
        </Button>
        {lockedBy && (
          <Button variant="quiet" onClick={() => useSession.setState({ locked: false })}>
            Sign in as someone else
          </Button>
        )}
      </form>
    </main>
  )
}

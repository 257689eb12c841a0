import { useAction } from '../bridge/use-action.ts'
import { Button } from '../components/button.tsx'
import { TextField, textIn } from '../components/fields.tsx'
import { Callout } from '../components/states.tsx'
import { switchActor } from './identity.ts'
import { Logo } from './logo.tsx'

export function SignIn() {
  const signIn = useAction((values: FormData) =>
    switchActor(textIn(values, 'actor').trim(), textIn(values, 'passphrase')),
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
        <h1>Sign in to Countersign</h1>
        <p className="muted">Real actors are set up here, so what you do is recorded under your own name.</p>
        <TextField label="Actor id" name="actor" required />
        <TextField label="Passphrase" name="passphrase" type="password" required />
        {signIn.error && <Callout tone="bad">{signIn.error}</Callout>}
        <Button type="submit" variant="primary" size="large" busy={signIn.busy}>
          Sign in
        </Button>
      </form>
    </main>
  )
}

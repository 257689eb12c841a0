import { call } from '../bridge/call.ts'
import { refresh } from '../bridge/use-query.ts'
import { useNavigation } from './navigation.ts'
import { reopenProject } from './projects.ts'
import { readSession, useSession } from './session.ts'

export async function switchActor(actor: string, passphrase?: string): Promise<void> {
  await call('desktop.switchActor', { actor, passphrase })
  await becomeSomeoneElse()
}

export async function leave(how: 'signOut' | 'lock'): Promise<void> {
  useSession.setState({ locked: how === 'lock' })
  await call('desktop.leave', { how }).finally(readSession)
}

export async function connect(url: string, token: string): Promise<void> {
  await call('desktop.connect', { url, token })
  await changeGate()
}

export async function disconnect(): Promise<void> {
  await call('desktop.disconnect', {})
  await changeGate()
}

function changeGate(): Promise<void> {
  // Its changes are not the other gate's.
  useNavigation.setState({ changeId: null, auditFocus: null })
  return becomeSomeoneElse()
}

async function becomeSomeoneElse(): Promise<void> {
  // With real actors here, nobody is signed in after a disconnect, and `readSession` reports that.
  if (!useSession.getState().me) await reopenProject().catch(() => {})
  await readSession()
  useSession.setState({ locked: false })
  refresh()
}

import type { Actor } from '../core/actor.ts'
import { roleLabels } from '../core/approvals/roles.ts'
import { sha256 } from '../core/bytes.ts'
import { PassphraseNeeded, Refusal } from '../core/refusal.ts'
import { findAccount, insertActor, listActors } from '../store/gate/actors.ts'
import { findToken, tokenIsValid } from '../store/gate/tokens.ts'
import type { Db, Store } from '../store/store.ts'
import { passphraseMatches } from './passphrase.ts'

export interface Credentials {
  actor?: string | undefined
  passphrase?: string | undefined
  token?: string | undefined
}

const demoActors = (['viewer', 'developer', 'lead', 'admin'] as const).map((role): Actor => ({
  id: role,
  name: `Demo ${roleLabels[role].toLowerCase()}`,
  role,
  demo: true,
  owner: null,
}))

const unauthenticated = (message: string) => new Refusal('unauthenticated', message)

const badToken = () =>
  unauthenticated('The token is unknown or has been revoked. Ask an Admin for a new one.')

export const identityOf = (actors: Actor[]): 'demo' | 'real' =>
  actors.some(({ demo }) => demo) ? 'demo' : 'real'

/** Gives a new store its demo actors. A team's store has none. */
export async function ensureActors(store: Store, team: boolean): Promise<void> {
  if (team || (await listActors(store.db)).length > 0) return
  await store.write({ actor: demoActors.at(-1)!, door: 'cli' }, async ({ db }) => {
    if ((await listActors(db)).length > 0) return
    // A millisecond apart, so that they are listed in the order of their roles.
    const start = Date.now() - demoActors.length
    for (const [index, actor] of demoActors.entries())
      await insertActor(db, actor, null, new Date(start + index).toISOString())
  })
}

async function ownerOfToken(db: Db, token: string, claimed: string | undefined): Promise<Actor> {
  const found = await findToken(db, sha256(token.trim()))
  const account = found && found.revokedAt === null && (await findAccount(db, found.for))
  if (!account || account.removed) throw badToken()
  if (claimed !== undefined && claimed !== account.actor.id) {
    throw unauthenticated(
      `The token belongs to ${account.actor.id}, not ${claimed}. Use that actor's own token or passphrase.`,
    )
  }
  return { ...account.actor, tokenId: found.id }
}

async function firstDemoAdmin(db: Db): Promise<Actor> {
  const actors = await listActors(db)
  const admin = actors.findLast(({ demo, role }) => demo && role === 'admin')
  if (admin) return admin
  if (actors.length === 0)
    throw unauthenticated('This store has no actors yet. Create the first admin from the command line.')
  throw unauthenticated("Sign in: name an actor and give that actor's passphrase, or set COUNTERSIGN_TOKEN.")
}

/** With no credentials, a store on demo identity signs in as its admin. */
export async function signIn({ db }: Store, { actor: id, passphrase, token }: Credentials): Promise<Actor> {
  if (token !== undefined && !(id && passphrase)) return ownerOfToken(db, token, id)
  if (id === undefined) return firstDemoAdmin(db)

  const account = await findAccount(db, id)
  if (account?.actor.demo) return account.actor
  if (!account || account.removed) {
    const demoIds = (await listActors(db)).flatMap((actor) => (actor.demo ? [actor.id] : []))
    const next =
      demoIds.length > 0 ? `The demo actors are ${demoIds.join(', ')}.` : 'Ask an Admin for your id.'
    throw unauthenticated(`There is no actor "${id}". ${next}`)
  }
  if (account.passphraseHash === null)
    throw unauthenticated(`${id} signs in with a token. Set COUNTERSIGN_TOKEN.`)
  if (!passphrase)
    throw new PassphraseNeeded(
      'unauthenticated',
      `Acting as ${id} needs that actor's passphrase, or a token in COUNTERSIGN_TOKEN.`,
    )
  if (await passphraseMatches(passphrase, account.passphraseHash)) return account.actor
  throw unauthenticated(`That is not ${id}'s passphrase. Try again, or ask an Admin to set a new one.`)
}

/** The actor as the store has it now. A demo actor never turns into the real one who took its id. */
export async function currentActor({ db }: Pick<Store, 'db'>, { id, demo, tokenId }: Actor): Promise<Actor> {
  const account = await findAccount(db, id)
  if (account && !account.removed && account.actor.demo === demo) {
    if (tokenId === undefined) return account.actor
    if (await tokenIsValid(db, tokenId)) return { ...account.actor, tokenId }
    throw badToken()
  }
  throw unauthenticated(
    demo
      ? `The demo actor ${id} has been retired. Sign in as a real actor.`
      : `${id} has been removed. Sign in as someone else.`,
  )
}

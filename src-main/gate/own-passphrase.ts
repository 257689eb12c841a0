import { z } from 'zod'
import { Refusal } from '../core/refusal.ts'
import { findAccount, updateActor } from '../store/gate/actors.ts'
import { gateUseCase } from '../use-case/use-case.ts'
import { currentActor } from './identity.ts'
import { hashPassphrase, newPassphrase, passphraseMatches } from './passphrase.ts'
import { record } from './record.ts'

export const changePassphrase = gateUseCase({
  summary: "Change the caller's own passphrase, given the current one.",
  attempt: 'change a passphrase',
  needs: 'read',
  input: z.object({ current: z.string().max(1000), passphrase: newPassphrase }),
  async handler({ current, passphrase }, { actor, store, write }) {
    const known = (await findAccount(store.db, actor.id))?.passphraseHash
    if (!known) {
      const how = actor.demo ? 'is a demo actor' : 'signs in with a token'
      throw new Refusal('invalid', `${actor.id} ${how}, and has no passphrase to change.`)
    }
    if (!(await passphraseMatches(current, known))) {
      throw new Refusal(
        'forbidden',
        'That is not your current passphrase. Try again, or ask an Admin to set a new one.',
      )
    }
    const hash = await hashPassphrase(passphrase)
    return write(async (tx) => {
      // Hashing is slow, and an Admin may have changed the role or the passphrase meanwhile.
      const latest = await currentActor(tx, actor)
      if ((await findAccount(tx.db, actor.id))?.passphraseHash !== known)
        throw new Refusal('conflict', 'Your passphrase has just been changed. Try again with the new one.')
      await updateActor(tx.db, latest, hash)
      await record(tx, 'actor.edited', `${actor.id} changed their passphrase`, {
        ...latest,
        previousRole: latest.role,
        passphraseChanged: true,
      })
      return latest
    })
  },
})

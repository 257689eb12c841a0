import { randomUUID } from 'node:crypto'
import { readFile, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseSigners } from '../core/audit/chain.ts'
import { takeSnapshot } from '../store/audit/snapshot.ts'
import { endIsSound, usualSigners, verifyLog } from '../store/audit/verify.ts'
import { type Context, gateUseCase } from '../use-case/use-case.ts'
import { logOf } from './archives.ts'
import { archive, signer } from './inputs.ts'

interface LastVerification {
  at: string
  intact: boolean
  summary: string
}

/** Kept on disk, so that the app knows what the command line found. */
const noteFile = ({ home, store }: Context, generation: number) =>
  join(home, 'audit', `verified-${store.kind}-${generation}.json`)

async function note(file: string, verification: LastVerification): Promise<void> {
  const draft = `${file}.${randomUUID()}`
  await writeFile(draft, JSON.stringify(verification))
  await rename(draft, file)
}

const readNote = (file: string): Promise<LastVerification | null> =>
  readFile(file, 'utf8')
    .then((text) => JSON.parse(text) as LastVerification)
    .catch(() => null)

export const verifyStore = gateUseCase({
  summary: 'Check every hash and signature of the audit log, and name the first event that is wrong.',
  attempt: 'verify the audit log',
  needs: 'read',
  connected: { pace: 'waits' },
  input: z.object({ signer, archive }),
  async handler({ signer, archive }, given) {
    await using context = await logOf(given, archive)
    const { store, signal } = context
    const snapshot = await takeSnapshot(store)
    const result = await verifyLog(
      store,
      snapshot,
      signer ? parseSigners(signer) : usualSigners(store),
      signal,
    )
    const { intact, summary, problem } = result
    // A caller's wrong fingerprint says nothing about the log, and a read-only home must not hide the result.
    if (!signer || problem?.kind !== 'signer')
      await note(noteFile(context, snapshot.generation), {
        at: new Date().toISOString(),
        intact,
        summary,
      }).catch(() => {})
    return result
  },
})

export const chainStatus = gateUseCase({
  summary: 'Say how the audit log stands, from its end and its last full verification.',
  attempt: "show the audit log's status",
  needs: 'read',
  input: z.object({ archive }),
  async handler({ archive }, given) {
    await using context = await logOf(given, archive)
    const snapshot = await takeSnapshot(context.store)
    const lastVerification = await readNote(noteFile(context, snapshot.generation))
    const sound = (await endIsSound(context.store, snapshot)) && lastVerification?.intact !== false
    return {
      events: snapshot.lastSeq,
      fingerprint: context.store.key.fingerprint,
      /** `signed`: it ends where it should, at a signed event. Only a verification reads the rest. */
      state: sound ? ('signed' as const) : ('damaged' as const),
      lastVerification,
    }
  },
})

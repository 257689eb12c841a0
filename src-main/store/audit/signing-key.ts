import { createPrivateKey, generateKeyPairSync, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { link, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type SigningKey, signingKeyOf } from '../../core/audit/chain.ts'
import { errorCode, Refusal } from '../../core/refusal.ts'

/** Linking fails where the file exists, so of several processes that start at once, all get the first one's key. */
async function createKey(file: string): Promise<void> {
  const draft = `${file}.${randomUUID()}`
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' })
  await writeFile(draft, pem, { mode: 0o600, flush: true })
  try {
    await link(draft, file)
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error
  } finally {
    await rm(draft)
  }
}

function parseKey(pem: string, source: string): SigningKey {
  try {
    return signingKeyOf(createPrivateKey(pem.trim()))
  } catch (cause) {
    const advice = 'Restore it, or make a new one with `openssl genpkey -algorithm ed25519`.'
    throw new Refusal('invalid', `${source} is not an Ed25519 private key in PEM. ${advice}`, { cause })
  }
}

export async function loadSigningKey(auditFolder: string): Promise<SigningKey> {
  const given = process.env.COUNTERSIGN_SIGNING_KEY
  if (given) return parseKey(given, 'COUNTERSIGN_SIGNING_KEY')
  const file = join(auditFolder, 'signing-key.pem')
  if (!existsSync(file)) await createKey(file)
  return parseKey(await readFile(file, 'utf8'), file)
}

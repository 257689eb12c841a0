import { randomBytes, scrypt, type ScryptOptions, timingSafeEqual } from 'node:crypto'
import { promisify } from 'node:util'
import { z } from 'zod'

export const newPassphrase = z.string().min(8, 'A passphrase needs at least 8 characters').max(1000)

// 32 MB and about a quarter of a second for each guess.
const COST = { N: 2 ** 15, r: 8, p: 3 }

const scryptAsync = promisify<string, string, number, ScryptOptions, Buffer>(scrypt)

const derive = (passphrase: string, salt: string, cost: typeof COST) =>
  scryptAsync(passphrase.normalize('NFKC'), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r })

/** The cost is stored with the hash, so that it can be raised later. */
export async function hashPassphrase(passphrase: string): Promise<string> {
  const salt = randomBytes(16).toString('hex')
  return JSON.stringify({ cost: COST, salt, key: (await derive(passphrase, salt, COST)).toString('hex') })
}

export async function passphraseMatches(passphrase: string, hash: string): Promise<boolean> {
  const { cost, salt, key } = JSON.parse(hash) as { cost: typeof COST; salt: string; key: string }
  return timingSafeEqual(await derive(passphrase, salt, cost), Buffer.from(key, 'hex'))
}

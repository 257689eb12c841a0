import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { sha256 } from '../core/bytes.ts'
import { errorCode } from '../core/refusal.ts'
import { originsOfKey } from './key-origins.ts'

/** Encryption whose key the operating system holds. */
export interface Keychain {
  available(): Promise<boolean>
  encrypt(text: string): Promise<Uint8Array>
  decrypt(bytes: Uint8Array): Promise<string>
}

export type KeyPlace = 'keychain' | 'memory' | 'environment'

export interface KeySlot {
  name: string
  /** The variable that overrides what is stored. */
  variable: string
  /** Where the key would be sent, if that can differ. */
  origin?: string
}

/** A key is kept for one origin, so that a changed base URL never receives another host's key. */
export const modelKey = (baseUrl: string): KeySlot => ({
  name: `model ${new URL(baseUrl).origin}`,
  variable: 'COUNTERSIGN_API_KEY',
  origin: new URL(baseUrl).origin,
})

export const tavilyKey: KeySlot = { name: 'tavily', variable: 'TAVILY_API_KEY' }

export const teamToken = (url: string): KeySlot => ({ name: `team ${url}`, variable: 'COUNTERSIGN_TOKEN' })

/** Keys are encrypted by the keychain or, without one, kept in memory. They never reach the database. */
export class Keys {
  readonly #home: string
  readonly #folder: string
  readonly #keychain: Keychain | undefined
  readonly #inMemory = new Map<string, string>()
  #lent = new Map<string, string>()

  constructor(home: string, keychain: Keychain | undefined) {
    this.#home = home
    this.#folder = join(home, 'keychain')
    this.#keychain = keychain
  }

  async #usableKeychain() {
    return (await this.#keychain?.available()) ? this.#keychain : undefined
  }

  #fileOf(slot: KeySlot) {
    return join(this.#folder, sha256(slot.name))
  }

  /** Keys that a client keeps itself, by the names of their slots. They come first, and are never stored. */
  lend(keys: ReadonlyMap<string, string>): void {
    this.#lent = new Map(keys)
  }

  async hasKeychain(): Promise<boolean> {
    return (await this.#usableKeychain()) !== undefined
  }

  /** The origin that the variable's key is known to belong to, if that is another one than the slot's. */
  async otherOwner({ variable, origin }: KeySlot): Promise<string | null> {
    const key = process.env[variable]?.trim()
    if (!key || !origin) return null
    const origins = await originsOfKey(this.#home, key)
    return origins.includes(origin) ? null : (origins[0] ?? null)
  }

  async find(slot: KeySlot): Promise<{ key: string; place: KeyPlace } | null> {
    const lent = this.#lent.get(slot.name)
    if (lent) return { key: lent, place: 'memory' }
    const inEnvironment = process.env[slot.variable]?.trim()
    if (inEnvironment && !(await this.otherOwner(slot))) return { key: inEnvironment, place: 'environment' }
    const inMemory = this.#inMemory.get(slot.name)
    if (inMemory) return { key: inMemory, place: 'memory' }
    const sealed = await readFile(this.#fileOf(slot)).catch((error: unknown) => {
      if (errorCode(error) !== 'ENOENT') throw error
    })
    const keychain = sealed && (await this.#usableKeychain())
    return keychain ? { key: await keychain.decrypt(sealed), place: 'keychain' } : null
  }

  async get(slot: KeySlot): Promise<string | null> {
    return (await this.find(slot))?.key ?? null
  }

  /** An empty key removes the stored one. */
  async set(slot: KeySlot, key: string | null): Promise<void> {
    this.#inMemory.delete(slot.name)
    this.#lent.delete(slot.name)
    if (!key) return rm(this.#fileOf(slot), { force: true })
    const keychain = await this.#usableKeychain()
    if (!keychain) return void this.#inMemory.set(slot.name, key)
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    await writeFile(this.#fileOf(slot), await keychain.encrypt(key), { mode: 0o600 })
  }
}

import type { Actor, Door } from '../core/actor.ts'
import { Refusal } from '../core/refusal.ts'
import { type Keys, teamToken } from '../secrets/keys.ts'
import type { Store } from '../store/store.ts'
import { saveSettings, storedSettings } from '../store/workstation/settings.ts'
import { serverUrl, TeamLink } from './link.ts'

interface Saved {
  url: string
  /** Who connected, to name in the event of a disconnect that the server is not there for. */
  actor: Actor
}

interface Parts {
  store: Store
  keys: Keys
  onChange: () => void
  /** The server answers again after it did not. */
  onReturn: () => void
}

const urlFromEnvironment = () => process.env.COUNTERSIGN_SERVER || null

/** Which team's server this computer is connected to, if any. */
export class Connection {
  readonly #parts: Parts
  #link: TeamLink | null = null
  #following: AbortController | null = null

  constructor(parts: Parts) {
    this.#parts = parts
  }

  get link(): TeamLink | null {
    return this.#link
  }

  /** Takes up the connection that is saved, which another process may have changed. `anew` reads its token again. */
  async restore({ anew = false } = {}): Promise<void> {
    const before = this.#link
    const given = urlFromEnvironment() ?? (await this.#saved())?.url
    const url = given && serverUrl(given)
    if (url === before?.url && !(anew && url)) return
    // A keychain that won't open only means that the token is asked for again.
    const token = url ? await this.#parts.keys.get(teamToken(url)).catch(() => null) : null
    if (this.#link === before) this.#use(url ? this.#linkTo(url, token) : null)
  }

  async status() {
    const { keys } = this.#parts
    const link = this.#link
    const token = link && (await keys.find(teamToken(link.url)).catch(() => null))
    return {
      server: link && {
        url: link.url,
        state: link.state,
        problem: link.problem,
        tokenPlace: token?.place ?? null,
      },
      keychain: await keys.hasKeychain(),
    }
  }

  /** Changes nothing unless the server takes the token. */
  async connect(given: { url: string; token: string }, door: Door): Promise<Actor> {
    const url = serverUrl(given.url)
    const fixed = urlFromEnvironment()
    if (fixed && serverUrl(fixed) !== url)
      throw new Refusal('conflict', 'COUNTERSIGN_SERVER names another server. Unset it first.')
    const token = given.token.trim()
    const link = this.#linkTo(url, token)
    const actor = await link.actor()
    await this.#save({ url, actor }, { actor, door }, `Connected to the team's server at ${url}`)
    if (this.#link) await this.#parts.keys.set(teamToken(this.#link.url), null)
    await this.#parts.keys.set(teamToken(url), token)
    this.#use(link)
    this.#parts.onReturn()
    return actor
  }

  /** Needs no server and no token. */
  async disconnect(door: Door): Promise<void> {
    if (urlFromEnvironment())
      throw new Refusal('conflict', 'COUNTERSIGN_SERVER names the server. Unset it to disconnect.')
    const saved = await this.#saved()
    if (saved) {
      const { url, actor } = saved
      await this.#save(null, { actor, door }, `Disconnected from the team's server at ${url}`)
      await this.#parts.keys.set(teamToken(url), null)
    }
    this.#use(null)
  }

  /** Forgets the token, and stays connected to the server, which then asks for one. */
  async signOut(): Promise<void> {
    if (!this.#link) return
    const { url } = this.#link
    this.#use(this.#linkTo(url, null))
    await this.#parts.keys.set(teamToken(url), null)
  }

  /** From now until `close`, what happens on the server is heard of here. */
  follow(): void {
    if (this.#following) return
    this.#following = new AbortController()
    void this.#link?.follow(this.#following.signal)
  }

  close(): void {
    this.#following?.abort()
    this.#following = null
  }

  #linkTo(url: string, token: string | null): TeamLink {
    let away = false
    const link = new TeamLink(url, token, () => {
      if (link !== this.#link) return
      if (away && link.state === 'connected') this.#parts.onReturn()
      away = link.state !== 'connected'
      this.#parts.onChange()
    })
    return link
  }

  #use(link: TeamLink | null): void {
    const followed = this.#following !== null
    this.close()
    this.#link = link
    if (followed) this.follow()
    this.#parts.onChange()
  }

  async #saved(): Promise<Saved | null> {
    return ((await storedSettings(this.#parts.store.db)).team as Saved | undefined) ?? null
  }

  #save(team: Saved | null, who: { actor: Actor; door: Door }, summary: string): Promise<void> {
    return this.#parts.store.write(who, async (tx) => {
      await saveSettings(tx.db, { team })
      await tx.record({ action: 'settings.edited', summary, data: { edited: ['team'] } })
    })
  }
}

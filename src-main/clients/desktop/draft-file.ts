import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { version } from '../../core/version.ts'

const WRITE_AFTER_MS = 300

/** `loss` is what to say before quitting. A secret comes without its value, which stays in the page. */
export const draftSchema = z.object({ loss: z.string(), value: z.unknown().optional() })
type Draft = z.output<typeof draftSchema>

// Another version's forms may have other fields.
const fileSchema = z.object({
  version: z.literal(version),
  drafts: z.array(z.tuple([z.string(), draftSchema])),
})

function read(file: string): Map<string, Draft> {
  try {
    return new Map(fileSchema.parse(JSON.parse(readFileSync(file, 'utf8'))).drafts)
  } catch {
    return new Map()
  }
}

/** What was typed in the page and not yet saved, kept where a crash or a shutdown does not take it. */
export class DraftFile {
  readonly #file: string
  readonly #drafts: Map<string, Draft>
  #writing: NodeJS.Timeout | undefined

  constructor(folder: string) {
    this.#file = join(folder, 'drafts.json')
    this.#drafts = read(this.#file)
  }

  get losses(): string[] {
    return [...new Set(this.#drafts.values().map(({ loss }) => loss))]
  }

  /** For a page that starts, and so has lost its secrets. */
  restore(): Record<string, unknown> {
    for (const [key, { value }] of this.#drafts) if (value === undefined) this.#drafts.delete(key)
    return Object.fromEntries(this.#drafts.entries().map(([key, { value }]) => [key, value]))
  }

  set(key: string, draft: Draft | null): void {
    if (draft) this.#drafts.set(key, draft)
    else this.#drafts.delete(key)
    this.#writing ??= setTimeout(() => this.write(), WRITE_AFTER_MS)
  }

  discardAll(): void {
    this.#drafts.clear()
    this.write()
  }

  write(): void {
    clearTimeout(this.#writing)
    this.#writing = undefined
    try {
      if (this.#drafts.size === 0) return rmSync(this.#file, { force: true })
      const next = `${this.#file}.next`
      writeFileSync(next, JSON.stringify({ version, drafts: [...this.#drafts] }), { mode: 0o600 })
      renameSync(next, this.#file)
    } catch (error) {
      // The drafts are still in memory, and a full disk must not end the app that holds them.
      console.error(error)
    }
  }
}

import { canonicalJson, sha256 } from '../../../core/bytes.ts'
import { holdsCredentials } from '../../../core/credential-files.ts'
import type { Finding } from '../../../core/finding.ts'
import { parseJson } from '../../../core/json.ts'
import type { LeftOut, SourceFile } from '../../../core/project.ts'
import type { AgentOptions, Estimate } from '../api.ts'
import { readerPrompt } from '../prompts.ts'

type Memory = Pick<AgentOptions, 'endpoint' | 'cache'>

/** Few enough that a model attends to each, and that a file which changes costs little to read again. */
export const FILES_IN_A_BATCH = 12
const LARGEST_DATA_BYTES = 64 * 1024
const LOOKUPS_AT_ONCE = 32

/** What is remembered holds for these bytes, this model and these instructions. */
export function cacheKey(
  { endpoint }: Memory,
  kind: 'findings' | 'attempt',
  { path, hash }: SourceFile,
  id = '',
) {
  return sha256(
    canonicalJson(['review/v1', kind, endpoint.baseUrl, endpoint.model, readerPrompt, path, hash, id]),
  )
}

function whyNotSent({ path, size }: SourceFile): string | null {
  if (holdsCredentials(path)) return 'It holds credentials, so it is never sent to a model.'
  const isData = /\.(json|jsonl|ndjson|geojson|csv|tsv|xml|svg|map|lock|log|snap)$/i.test(path)
  return isData && size > LARGEST_DATA_BYTES
    ? 'It is a large data file, so it was not sent to the model.'
    : null
}

/** Which files a review still has to show the model. A file that has been read is remembered at once. */
export class ReadingList {
  readonly #memory: Memory
  readonly #pending = new Map<string, SourceFile>()
  /** The reason, by path. */
  readonly #skipped = new Map<string, string>()
  /** For each file that an earlier review read: what it found there. */
  readonly remembered = new Map<string, Finding[]>()

  private constructor(memory: Memory) {
    this.#memory = memory
  }

  static async of(memory: Memory, files: readonly SourceFile[]): Promise<ReadingList> {
    const list = new ReadingList(memory)
    for (let start = 0; start < files.length; start += LOOKUPS_AT_ONCE) {
      const some = files.slice(start, start + LOOKUPS_AT_ONCE)
      const entries = await Promise.all(
        some.map((file) => memory.cache.get(cacheKey(memory, 'findings', file))),
      )
      for (const [index, file] of some.entries()) {
        const reason = whyNotSent(file)
        const findings: unknown = parseJson(entries[index] ?? '')
        if (reason) list.skip(file, reason)
        else if (Array.isArray(findings)) list.remembered.set(file.path, findings as Finding[])
        else list.#pending.set(file.path, file)
      }
    }
    return list
  }

  get pending(): SourceFile[] {
    return [...this.#pending.values()]
  }

  get pendingCount(): number {
    return this.#pending.size
  }

  /** With null, the file is read for now but will be read again next time. */
  async markRead(file: SourceFile, findings: Finding[] | null): Promise<void> {
    if (!this.#pending.delete(file.path) || !findings) return
    await this.#memory.cache.set(cacheKey(this.#memory, 'findings', file), JSON.stringify(findings))
  }

  skip({ path }: SourceFile, reason: string): void {
    this.#pending.delete(path)
    this.#skipped.set(path, reason)
  }

  get unread(): LeftOut[] {
    const ended = 'The run ended before the model read it. The next review goes on from here.'
    return [
      ...Array.from(this.#skipped, ([path, reason]) => ({ path, reason })),
      ...this.pending.map(({ path }) => ({ path, reason: ended })),
    ]
  }
}

/** With its line numbers, code comes to about this many bytes a token. */
const BYTES_PER_TOKEN = 3.2
const TOKENS_AROUND_A_BATCH = 450

/** What reading costs. Fixing comes on top, and depends on what is found. */
export async function estimateReview(memory: Memory, files: readonly SourceFile[]): Promise<Estimate> {
  const { pending, remembered } = await ReadingList.of(memory, files)
  const bytes = pending.reduce((sum, { path, size }) => sum + size + path.length + 24, 0)
  return {
    files: pending.map(({ path }) => path),
    cachedFiles: remembered.size,
    tokens: Math.round(
      bytes / BYTES_PER_TOKEN + Math.ceil(pending.length / FILES_IN_A_BATCH) * TOKENS_AROUND_A_BATCH,
    ),
  }
}

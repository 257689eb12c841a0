import { createHash } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { Zip, ZipDeflate } from 'fflate'
import { MANIFEST, MANIFEST_SEAL } from '../../../resources/verifier/bundle.mjs'
import { sealLine, sealText } from '../../../resources/verifier/format.mjs'
import type { SigningKey } from '../../core/audit/chain.ts'
import { sha256 } from '../../core/bytes.ts'
import { Refusal } from '../../core/refusal.ts'
import { appFile } from '../../platform/app-files.ts'
import type { ExportHeader } from './jsonl.ts'

type Content = AsyncIterable<string> | string[]

/** Compressed in one go, which takes a few milliseconds. */
const SLICE_BYTES = 128 * 1024
const MAX_MEMBER_BYTES = 2 ** 32 - 1

export const jsonFile = (value: unknown): [string] => [`${JSON.stringify(value, null, 2)}\n`]

async function verifierFiles(): Promise<[string, Content][]> {
  const folder = appFile('resources/verifier')
  return Promise.all(
    (await readdir(folder))
      .sort()
      .map(async (name): Promise<[string, Content]> => [
        name.endsWith('.mjs') ? `verifier/${name}` : name,
        [await readFile(join(folder, name), 'utf8')],
      ]),
  )
}

/** A ZIP of `files`, the verifier, and a signed manifest of them all. */
export async function* bundleExport(
  header: ExportHeader,
  files: Record<string, Content>,
  key: SigningKey,
): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = []
  const zip = new Zip((error, chunk) => {
    if (error) throw error
    ready.push(chunk)
  })

  async function* add(name: string, content: Content): AsyncGenerator<Uint8Array, string> {
    const member = new ZipDeflate(name, { level: 3 })
    const hash = createHash('sha256')
    zip.add(member)
    for await (const text of content) {
      const bytes = Buffer.from(text)
      hash.update(bytes)
      for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
        member.push(bytes.subarray(start, start + SLICE_BYTES))
        yield* ready.splice(0)
        await setImmediate()
      }
      if (member.size > MAX_MEMBER_BYTES)
        throw new Refusal('too_large', `${name} is over the 4 GB that a bundle can hold. Export as JSONL.`)
    }
    member.push(new Uint8Array(), true)
    return hash.digest('hex')
  }

  const digests: Record<string, string> = {}
  for (const [name, content] of [...Object.entries(files), ...(await verifierFiles())])
    digests[name] = yield* add(name, content)
  const [manifest] = jsonFile({
    format: 'countersign-bundle/1',
    ...header,
    signer: key.fingerprint,
    files: digests,
  })
  const digest = sha256(manifest)
  yield* add(MANIFEST, [manifest])
  yield* add(MANIFEST_SEAL, [sealLine(digest, key.sign(sealText('manifest', digest)))])
  zip.end()
  yield* ready
}

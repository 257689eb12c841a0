// Which endpoints a model key belongs to. COUNTERSIGN_API_KEY does not say, so that is learned from its use.
import { createHmac } from 'node:crypto'
import { appendFile, mkdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { readText } from '../platform/files.ts'
import { markerKey } from './marker-key.ts'

/** Named so that the file tells nothing about the key. */
const fileOf = async (home: string, key: string) =>
  join(
    home,
    'keychain',
    'origins',
    createHmac('sha256', await markerKey(home))
      .update(`key ${key}`)
      .digest('hex'),
  )

const notedOrigins = async (file: string): Promise<string[]> => (await readText(file))?.match(/\S+/g) ?? []

/** None for a key that is new here. */
export async function originsOfKey(home: string, key: string): Promise<string[]> {
  const given = process.env.COUNTERSIGN_API_KEY_FOR?.match(/[^\s,]+/g) ?? []
  return [
    ...(await notedOrigins(await fileOf(home, key))),
    ...given.map((url) => URL.parse(url)?.origin ?? url),
  ]
}

export async function noteKeyOrigin(home: string, key: string | null, baseUrl: string): Promise<void> {
  if (!key) return
  const [file, { origin }] = [await fileOf(home, key), new URL(baseUrl)]
  if ((await notedOrigins(file)).includes(origin)) return
  await mkdir(dirname(file), { recursive: true, mode: 0o700 })
  await appendFile(file, `${origin}\n`, { mode: 0o600 })
}

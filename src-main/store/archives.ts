// The SQLite stores that resets have put aside.
import { existsSync, readFileSync } from 'node:fs'
import { mkdir, readdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Refusal } from '../core/refusal.ts'
import { generationOf, headOf } from './audit/chain-rows.ts'
import { openSqlite } from './sqlite.ts'
import type { Store } from './store.ts'

const fileOf = ({ location }: Store, name: string) => join(dirname(location), 'archive', name, 'store.db')
const signerFile = (database: string) => join(dirname(database), 'audit', 'signer')

/** Newest first. An archive's name is the time of its reset, spelt so that a folder can have it. */
export async function listArchives(store: Store): Promise<{ name: string; at: string; file: string }[]> {
  const folder = join(dirname(store.location), 'archive')
  const names = store.kind === 'sqlite' && existsSync(folder) ? await readdir(folder) : []
  return names
    .toSorted((a, b) => b.localeCompare(a))
    .map((name) => ({
      name,
      at: name.replace(/T(\d\d)-(\d\d)-(\d\d)-/, 'T$1:$2:$3.'),
      file: fileOf(store, name),
    }))
    .filter(({ at, file }) => !Number.isNaN(Date.parse(at)) && existsSync(file))
}

/** So that a copy of the archive's folder, which has no key, still knows whose signatures are its own. */
export async function noteSigner(archive: string, fingerprint: string): Promise<void> {
  await mkdir(dirname(signerFile(archive)), { recursive: true, mode: 0o700 })
  await writeFile(signerFile(archive), fingerprint)
}

export const notedSigners = (database: string): string[] =>
  existsSync(signerFile(database)) ? [readFileSync(signerFile(database), 'utf8').trim()] : []

/** Read-only, and held to the heads that `store` noted while the archive was its log. The caller closes it. */
export async function openArchive(store: Store, name: string): Promise<Store> {
  const [archive, other] = (await listArchives(store)).filter((each) => each.name.startsWith(name))
  if (!archive || other)
    throw new Refusal(
      'not_found',
      `No single archive is called ${name}. "countersign audit archives" lists them.`,
    )
  const database = openSqlite(archive.file)
  const refuse = () => Promise.reject(new Refusal('conflict', 'An archive can only be read.'))
  async function list() {
    const generation = await generationOf(database.reader)
    return (await store.knownHeads.list()).filter((head) => head.generation === generation)
  }
  return {
    ...store,
    location: archive.file,
    db: database.reader,
    knownHeads: { ...store.knownHeads, list, advance: refuse },
    write: refuse,
    reset: refuse,
    headSeq: async () => (await headOf(database.reader)).seq,
    close: () => database.close(),
  }
}

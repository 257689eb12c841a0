import { realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve, sep } from 'node:path'
import { Refusal } from '../core/refusal.ts'

const OWN = ['store.db', `audit${sep}`, `archive${sep}`]

/**
 * The real path of a file that the user named. Writing over the store's own would destroy it, and even
 * reading its database from here would make the system drop the locks that SQLite holds on it.
 */
export async function outsideStore(path: string, home: string): Promise<string> {
  const real = await realpath(path)
    .catch(async () => join(await realpath(dirname(path)), basename(path)))
    .catch(() => resolve(path))
  const realHome = await realpath(home)
  if (!OWN.some((name) => real.startsWith(join(realHome, name)))) return real
  throw new Refusal(
    'invalid',
    `${path} is among the store's own files. Name an export's file somewhere else.`,
  )
}

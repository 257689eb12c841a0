// Checks a bundle, packed or unpacked: its events, and then every file against the signed manifest.
import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join, relative, sep } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { ChainWalk } from './chain.mjs'
import { sha256 } from './format.mjs'
import { NotAnExport, sealedBy, walkJsonl } from './jsonl.mjs'
import { readAt, zipMembers } from './zip.mjs'

/** @import { Member } from './zip.mjs' */

export const EVENTS = 'events.jsonl'
export const MANIFEST = 'manifest.json'
export const MANIFEST_SEAL = 'manifest.seal'

/** What file managers leave in a folder that was merely looked at. */
const LITTER = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini)$/

/** @type {(folder: string) => Promise<Member[]>} */
async function folderMembers(folder) {
  const paths = (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
  return paths
    .map((path) => ({
      name: relative(folder, path).replaceAll(sep, '/'),
      read: () => createReadStream(path),
    }))
    .filter(({ name }) => !LITTER.test(name))
}

/** @param {Member} member */
async function digestOf(member) {
  const hash = createHash('sha256')
  for await (const chunk of member.read()) hash.update(chunk)
  return hash.digest('hex')
}

/** @type {(members: Member[], walk: ChainWalk) => Promise<void>} */
async function walkBundle(members, walk) {
  const [events, manifest, seal] = [EVENTS, MANIFEST, MANIFEST_SEAL].map((wanted) =>
    members.find(({ name }) => name === wanted),
  )
  if (!events && !manifest)
    throw new NotAnExport(`it has no ${MANIFEST}, so it is not a bundle from Countersign`)
  if (events) await walkJsonl(events.read(), walk)
  if (!manifest || !seal)
    return walk.fail('removed', null, 'The signed manifest was removed from the bundle.')

  const manifestBytes = await buffer(manifest.read())
  const key = sealedBy('manifest', (await buffer(seal.read())).toString(), sha256(manifestBytes))
  if (!key) return walk.fail('edited', null, `${MANIFEST} was edited: it does not match its seal.`)
  walk.signer(key, null)

  const listed = new Map(Object.entries(JSON.parse(manifestBytes.toString()).files))
  for (const member of members.filter((other) => other !== manifest && other !== seal)) {
    const name = JSON.stringify(member.name)
    if (!listed.has(member.name)) return walk.fail('inserted', null, `${name} was added to the bundle.`)
    if (listed.get(member.name) !== (await digestOf(member)))
      return walk.fail('edited', null, `${name} was edited: it does not match the manifest.`)
    listed.delete(member.name)
  }
  for (const name of listed.keys())
    walk.fail('removed', null, `${JSON.stringify(name)} was removed from the bundle.`)
}

/**
 * Verifies a JSONL export, a bundle, or the folder that a bundle was unpacked into.
 * @param {string} path
 * @param {string[] | null} trusted Fingerprints, or null to accept any signer.
 */
export async function verifyExport(path, trusted) {
  const walk = new ChainWalk(trusted)
  const stats = await stat(path)
  if (stats.isDirectory()) await walkBundle(await folderMembers(path), walk)
  else if ((await readAt(path, 0, 2)).toString() !== 'PK') await walkJsonl(createReadStream(path), walk)
  else {
    try {
      await walkBundle(await zipMembers(path, stats.size), walk)
    } catch (error) {
      if (error instanceof NotAnExport) throw error
      walk.fail(
        'edited',
        null,
        `The archive is damaged: ${error instanceof Error ? error.message : 'unreadable'}.`,
      )
    }
  }
  return walk.result()
}

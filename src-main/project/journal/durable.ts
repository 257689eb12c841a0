import { open } from 'node:fs/promises'

interface Attributes {
  mode: number
  owner?: { uid: number; gid: number } | null
}

/** Creates a file that is on the disk, and not only in its cache, when this returns. */
export async function writeDurably(
  path: string,
  bytes: Uint8Array,
  { mode, owner }: Attributes,
): Promise<void> {
  const file = await open(path, 'wx', 0o600)
  try {
    await file.writeFile(bytes)
    // Only root may give a file away, and some file systems have neither owners nor modes.
    if (owner) await file.chown(owner.uid, owner.gid).catch(() => {})
    await file.chmod(mode).catch(() => {})
    await file.sync()
  } finally {
    await file.close()
  }
}

/** Makes renames in a folder survive a power cut, on the systems that can. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(() => null)
  await folder?.sync().catch(() => {})
  await folder?.close()
}

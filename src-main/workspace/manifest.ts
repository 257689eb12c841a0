import { readFileSync, renameSync, writeFileSync } from 'node:fs'
import { deserialize, serialize } from 'node:v8'

/** A file or link that was put in the workspace. */
export interface Placed {
  /** The stamp of the project's file, or the link's target. */
  source: string | null
  /** Its own stamp, which tells whether a check has touched it. */
  stamp: string
  hash: string
}

/** Only saves work: every record is checked against the disk before it is believed. */
export interface Manifest {
  placed: Map<string, Placed>
  packageHashes: Map<string, { stamp: string | null; hash: string }>
  leadingBack: { key: string; packages: string[] }
}

export function readManifest(file: string): Manifest {
  try {
    return deserialize(readFileSync(file)) as Manifest
  } catch {
    return { placed: new Map(), packageHashes: new Map(), leadingBack: { key: '', packages: [] } }
  }
}

export function writeManifest(file: string, manifest: Manifest): void {
  writeFileSync(`${file}.new`, serialize(manifest))
  renameSync(`${file}.new`, file)
}
